#include "core/learn/learner.hpp"

#include "core/base/checksum.hpp"
#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"
#include "core/launcher/launchers.hpp"
#include "core/learn/liveness.hpp"
#include "core/order/map_file.hpp"
#include "core/recording/recording_folder.hpp"

namespace radixrank {
namespace {

// A job keeps its map unless the new advice is predicted to shorten the run by more than this.
constexpr double least_reason_to_change = 0.02;

int cores_per_rank() {
    Words names = column_of(schedulers(), &Scheduler::cores_per_rank);
    names.emplace_back("OMP_NUM_THREADS");
    const auto count = parse_unsigned(first_value(current_environment(), names), 1024);
    return std::max(static_cast<int>(count.value_or(1)), 1);
}

// A partial recording that is shorter than the one learnt from may hold only the program's start.
// So may a trial, whose transfer then counted for less than that of a far longer run.
bool is_news(const PastRun &run, const LearntMap &learnt) {
    const bool has_changed =
        run.signature.differs_from(learnt.signature) ||
        (learnt.saving.high < least_predicted_gain && run.seconds > 2 * learnt.seconds);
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
        .add(join(breaks, ",") + ";" + join(options.apart, ",") + ";" + join(options.kinds, ","))
        .add(join(std::vector<double>(costs.begin() + switches, costs.end()), ","))
        .add(fingerprint_text(to_file_order(launch, launch.map)))
        .decimal();
}

Learner::Learner(std::string folder, JobIdentity identity, Placement launch, AdviceOptions options,
                 Move move, Words ties)
    : folder_(std::move(folder)), identity_(std::move(identity)),
      target_{.launch = std::move(launch)}, options_(std::move(options)),
      ties_at_start_(std::move(ties)),
      entry_(Entry::of_job(folder_, identity_, target_.launch.size())), run_name_(unique_name()),
      run_{.date = identity_.date,
           .job_id = identity_.job_id,
           .shape = shape_of(target_.launch, options_),
           .move = move,
           .is_partial = true,
           .cores = cores_per_rank() * target_.launch.size(),
           .ties = ties_at_start_,
           .process = this_process_text()} {}

void Learner::warn(const std::string &cause) {
    if (!std::exchange(has_warned_, true))
        say({"warning: RADIXRANK_LEARN: ", cause, "\nThe job goes on."});
}

void Learner::warn_of_damage() {
    if (!entry_.damaged_files.empty())
        warn(quote(entry_.path() + "/" + entry_.damaged_files.front()) +
             " is damaged, and is left out.");
}

template <class Step>
bool Learner::attempt(Step step) {
    try {
        step();
        return true;
    } catch (const std::exception &failure) {
        warn(failure.what());
        return false;
    }
}

// On a full disk, what killed jobs have left goes first, and then the recordings of the jobs that
// ran longest ago. Their maps and runs stay, which are small and place them all the same.
template <class Write>
void Learner::making_room(Write write) {
    std::optional<std::vector<Entry>> others;
    for (;;) {
        try {
            return write();
        } catch (const DiskFull &) {
            if (!others) {
                others = other_entries(folder_, entry_);
                tidy_recording_folder(entry_.path());
                for (const Entry &other : *others)
                    tidy_recording_folder(other.path());
                continue;
            }
            while (!others->empty() && !remove_recording(others->back().path()))
                others->pop_back();
            if (others->empty())
                throw;
            others->pop_back();
        }
    }
}

LearntMap Learner::advise_on(Recording &recording, const RecordedJob &job,
                             const std::optional<LearntMap> &earlier) const {
    const Signature signature = Signature::of(recording);
    recording.job = job;
    const Workload workload = Workload::take_from(recording);
    const Advice advice = advise(workload, recording, target_, options_);
    Map map = advice.best().map();
    std::string label = advice.best().label();
    std::optional<Saving> saving = advice.saving;
    if (earlier && advice.best().kind != Candidate::Kind::launcher &&
        !broken_quota(advice.quotas, target_.launch.layout, earlier->map)) {
        const RunModel run(recording, workload, target_.launch, options_.costs);
        if (const double kept = run.seconds(earlier->map);
            kept <= (1 + least_reason_to_change) * advice.best().run_seconds &&
            kept < run.seconds_by_default()) {
            map = earlier->map;
            label = earlier->label;
            saving = run.saving(map);
        }
    }
    return {.shape = run_.shape,
            .map = map,
            .label = label,
            .saving = saving.value_or(Saving()),
            .is_needed = advice.evens_computing || advice.launcher().broken_quota >= 0,
            .signature = signature,
            .seconds = job.seconds,
            .is_from_partial = job.is_partial};
}

// It is worked out now for a new shape of allocation, and after a run that was killed.
std::optional<LearntMap> Learner::latest_advice(const std::vector<PastRun> &runs) {
    const int ranks = target_.launch.size();
    auto earlier = entry_.learnt_map(run_.shape, ranks);
    const auto last = std::find_if(runs.rbegin(), runs.rend(),
                                   [](const PastRun &run) { return run.is_recorded(); });
    const bool was_killed = last != runs.rend() && last->is_partial;
    if (earlier ? !was_killed || !is_news(*last, *earlier) : !entry_.damaged_files.empty())
        return earlier;
    std::string stored = entry_.path() + "/partial";
    if (!was_killed || !RecordingHead::in(stored))
        stored = entry_.path();
    if (!RecordingHead::in(stored))
        return earlier;
    attempt([&] {
        Recording recording = read_recording(stored, ranks);
        if (!recording.job)
            return;
        const LearntMap learnt = advise_on(recording, RecordedJob(*recording.job), earlier);
        making_room([&] { entry_.store(learnt, target_.launch); });
        earlier = learnt;
    });
    return earlier;
}

std::optional<Map> Learner::choose() {
    std::optional<Map> chosen;
    can_record_ = attempt([&] {
        making_room([&] { entry_.prepare(identity_, target_.launch.size()); });
        const std::vector<PastRun> runs = entry_.runs();
        for (const PastRun &run : runs)
            run_.number = std::max(run_.number, run.number + 1);
        const auto learnt = latest_advice(runs);
        if (learnt)
            verdict_ = Verdict::on(*learnt, runs, run_.move, ties_at_start_);
        const bool is_placed = learnt && verdict_.state == JobState::placed;
        run_.state = verdict_.state;
        run_.map = is_placed ? fingerprint_text(learnt->map) : "";
        warn_of_damage();
        entry_.tidy();
        if (is_placed && (runs.empty() || runs.back().map != run_.map ||
                          !path_exists(entry_.path() + "/used.map")))
            making_room([&] { entry_.store_used(learnt->map, target_.launch); });
        making_room([&] { entry_.store(run_, run_name_); });
        goes_back_ = !runs.empty() && !verdict_.reason.empty() && run_.move != Move::none &&
                     (!runs.back().map.empty() ||
                      (run_.state == JobState::failed && runs.back().state != JobState::failed));
        if (is_placed) {
            label_ = learnt->label;
            chosen = learnt->map;
        }
    });
    if (!can_record_)
        run_.state = JobState::learning;
    return can_record_ ? chosen : std::nullopt;
}

std::string Learner::announcement(int ranks_moved) const {
    if (goes_back_)
        return "LEARN is back to the launcher's order, because " + verdict_.reason + ". " +
               (run_.state == JobState::tied
                    ? "Files from a run with the map may need RADIXRANK_ORDER=file:" +
                          printable(entry_.path()) + "/used.map"
                    : "See `radixrank jobs`.");
    if (ranks_moved == 0)
        return "";
    return "LEARN has renumbered " + std::to_string(ranks_moved) + " of " +
           counted(target_.launch.size(), "rank") + " (" + label_ +
           "). RADIXRANK_MOVE=none turns that off.";
}

std::string Learner::choice_text() const {
    return "learnt: " + (label_.empty() ? job_state_names()[static_cast<int>(run_.state)] : label_);
}

void Learner::learn_from(Recording &recording, const RecordedJob &job) {
    attempt([&] {
        run_.is_partial = job.is_partial;
        run_.seconds = job.seconds;
        run_.mpi_share = job.mpi_share();
        run_.work = work_of(recording);
        run_.signature = Signature::of(recording);
        run_.ties = job.ties;
        run_.ending.has_finalized = !job.is_partial;
        making_room([&] { entry_.store(run_, run_name_); });
        const auto earlier = entry_.learnt_map(run_.shape, recording.ranks());
        const bool has_news = !earlier || is_news(run_, *earlier);
        if (!has_news && RecordingHead::in(entry_.path()))
            return;
        limit_entries(folder_, entry_);
        // A disk may have room for the map, though not for the recording.
        attempt([&] { making_room([&] { write_recording(entry_.path(), recording, job); }); });
        if (has_news && !job.is_partial) {
            const LearntMap learnt = advise_on(recording, job, earlier);
            making_room([&] { entry_.store(learnt, target_.launch); });
        }
    });
}

void Learner::note_exit(bool has_finalized) {
    run_.ending = {.has_finalized = has_finalized, .has_exited = true};
    attempt([&] { making_room([&] { entry_.store(run_, run_name_); }); });
}

} // namespace radixrank
