#include "core/learn/learner.hpp"

#include "core/base/checksum.hpp"
#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"
#include "core/order/map_file.hpp"
#include "core/traffic/recording_folder.hpp"

namespace radixrank {
namespace {

// On a new shape of allocation, a larger job's advice would hold up MPI_Init for many seconds.
constexpr int most_ranks_advised_at_start = 1024;

// A job keeps its map unless the new advice is predicted to be better by more than this.
constexpr double least_reason_to_change = 0.05;

int cores_per_rank() {
    for (const char *variable : {"SLURM_CPUS_PER_TASK", "OMP_NUM_THREADS"})
        if (const char *text = std::getenv(variable))
            if (const auto count = parse_unsigned(text, 1024); count && *count > 0)
                return static_cast<int>(*count);
    return 1;
}

double mpi_share_of(const RecordedJob &job) {
    return job.seconds > 0 ? std::min(job.mpi_seconds / job.seconds, 1.0) : 0;
}

// A partial recording that is shorter than the one learnt from may hold only the program's start.
bool is_news(const PastRun &run, const LearntMap &learnt) {
    const bool has_changed = run.signature.differs_from(learnt.signature);
    return run.is_partial ? has_changed && run.seconds >= learnt.seconds
                          : has_changed || learnt.is_from_partial;
}

} // namespace

std::string shape_of(const Placement &launch, const AdviceOptions &options) {
    const int switches = std::max(node_level(launch.layout.levels()), 0);
    std::vector<int> breaks = launch.layout.breaks();
    for (int &shared : breaks)
        shared = std::max(shared - switches, 0);
    const auto &costs = options.costs.per_byte;
    return Checksum()
        .add(join(breaks, ",") + ";" + join(options.apart, ",") + ";")
        .add(join(std::vector<double>(costs.begin() + switches, costs.end()), ","))
        .add(fingerprint_text(to_file_order(launch, launch.map)))
        .decimal();
}

Learner::Learner(std::string folder, JobIdentity identity, Placement launch, AdviceOptions options)
    : folder_(std::move(folder)), identity_(std::move(identity)),
      target_{.launch = std::move(launch)}, options_(std::move(options)),
      entry_(Entry::of_job(folder_, identity_, target_.launch.size())), run_name_(unique_name()),
      run_{.date = identity_.date,
           .job_id = identity_.job_id,
           .shape = shape_of(target_.launch, options_),
           .cores = cores_per_rank() * target_.launch.size()} {}

void Learner::warn(const char *cause) noexcept {
    if (!std::exchange(has_warned_, true))
        say({"warning: RADIXRANK_LEARN: ", cause, "\nThe job goes on."});
}

template <class Step>
bool Learner::attempt(Step step) {
    try {
        step();
        if (!entry_.damaged_files.empty())
            warn((quote(entry_.damaged_files.front()) + " is damaged, and is left out.").c_str());
        return true;
    } catch (const std::exception &failure) {
        warn(failure.what());
        return false;
    }
}

LearntMap Learner::advise_on(Recording &recording, const RecordedJob &job,
                             const std::optional<LearntMap> &earlier) const {
    const Signature signature = Signature::of(recording);
    const Workload workload = Workload::take_from(recording);
    const Advice advice = advise(workload, recording, target_, options_);
    Map map = advice.best().map();
    std::string label = advice.best().label();
    double seconds = advice.best().prediction.seconds;
    const Layout &layout = target_.launch.layout;
    if (earlier && advice.best().kind != Candidate::Kind::launcher &&
        !broken_quota(advice.quotas, layout, earlier->map)) {
        const Resources resources(layout, options_.costs);
        if (const double kept = Model(workload, resources).predict(earlier->map).seconds;
            kept <= (1 + least_reason_to_change) * seconds &&
            kept < advice.launcher().prediction.seconds) {
            map = earlier->map;
            label = earlier->label;
            seconds = kept;
        }
    }
    const double by_default = advice.launcher().prediction.seconds;
    return {.shape = run_.shape,
            .map = map,
            .label = label,
            .saved_share = seconds < by_default ? 1 - seconds / by_default : 0,
            .is_needed = advice.evens_computing || advice.launcher().broken_quota >= 0,
            .signature = signature,
            .seconds = job.seconds,
            .mpi_share = mpi_share_of(job),
            .is_from_partial = job.is_partial};
}

std::optional<LearntMap> Learner::advise_on_stored_recording() {
    const int ranks = target_.launch.size();
    if (ranks > most_ranks_advised_at_start ||
        !path_exists(entry_.path() + "/" + recording_index_name))
        return std::nullopt;
    Recording recording = read_recording(entry_.path(), ranks);
    return recording.job ? std::optional(advise_on(recording, *recording.job, std::nullopt))
                         : std::nullopt;
}

std::optional<Map> Learner::choose() {
    can_record_ = attempt([&] { entry_.prepare(identity_, target_.launch.size()); });
    if (!entry_.is_own())
        return std::nullopt;
    std::optional<Map> chosen;
    attempt([&] {
        const std::vector<PastRun> runs = entry_.runs();
        for (const PastRun &run : runs)
            run_.number = std::max(run_.number, run.number + 1);
        auto learnt = entry_.learnt_map(run_.shape, target_.launch.size());
        if (!learnt && entry_.damaged_files.empty()) {
            learnt = advise_on_stored_recording();
            if (learnt)
                attempt([&] { entry_.store(*learnt, target_.launch); });
        }
        if (!learnt)
            return;
        const JobState state = Verdict::on(*learnt, runs).state;
        if (state == JobState::placed) {
            label_ = learnt->label;
            run_.map = fingerprint_text(learnt->map);
            chosen = std::move(learnt->map);
        }
        run_.state = state;
    });
    return chosen;
}

std::string Learner::choice_text() const {
    return "learnt: " + (label_.empty() ? job_state_names()[static_cast<int>(run_.state)] : label_);
}

void Learner::learn_from(Recording &recording, const RecordedJob &job) {
    attempt([&] {
        run_.is_partial = job.is_partial;
        run_.seconds = job.seconds;
        run_.mpi_share = mpi_share_of(job);
        run_.work = work_of(recording);
        run_.signature = Signature::of(recording);
        const auto earlier = entry_.learnt_map(run_.shape, recording.ranks());
        if (!entry_.damaged_files.empty())
            warn((quote(entry_.damaged_files.front()) + " is damaged, and is left out.").c_str());
        entry_.store(run_, run_name_);
        entry_.tidy();
        if (earlier && !is_news(run_, *earlier))
            return;
        write_recording(entry_.path(), recording, job);
        entry_.store(advise_on(recording, job, earlier), target_.launch);
        limit_entries(folder_, entry_);
    });
}

} // namespace radixrank
