#include "core/learn/learner.hpp"

#include "core/base/folder.hpp"
#include "core/launcher/launchers.hpp"
#include "core/learn/liveness.hpp"
#include "core/learn/room.hpp"
#include "core/learn/user_folder.hpp"
#include "core/recording/recording_folder.hpp"

#include <unistd.h>

namespace radixrank {
namespace {

Allocation allocation_of(const StartingRun &run) {
    const Placement &launch = run.for_ranks.target.launch;
    const auto quotas = quotas_for({}, run.for_ranks.options.apart, launch);
    return {.shape = run.for_ranks.shape(),
            .shape_within_nodes = run.within_nodes ? run.within_nodes->shape() : "",
            .cores = cores_per_rank(current_environment()) * launch.size(),
            .nodes = run.nodes,
            .can_spread = run.can_spread,
            .needs_map = broken_quota(quotas, launch.layout, launch.map) != nullptr};
}

// For a new shape, if the recording has had to make room.
std::optional<LearntAdvice> carried_over(const std::optional<LearntAdvice> &known,
                                         const AdviceQuestion &question) {
    auto made = known ? by_recipe(known->best.recipe, question) : std::nullopt;
    if (!known || !made)
        return std::nullopt;
    made->saving = known->best.saving;
    return LearntAdvice{.best = *made};
}

// In a shared folder, an entry of version 1 lies beside its user's part.
Entry gathered(Entry entry, const std::string &part) {
    if (const std::string old = part + "/../" + entry.name();
        is_part_of_shared_folder(part) && is_own_folder(old) && is_absent(entry.path()))
        ::rename(old.c_str(), entry.path().c_str());
    return entry;
}

// Another job has made the folder, and writes this next.
std::optional<Entry::Description> awaited_description(Entry &entry) {
    for (int attempt = 0; attempt < 40 && !entry.is_described() && !is_abandoned(entry.path());
         attempt++)
        ::usleep(25000);
    return entry.description();
}

} // namespace

Learner::Learner(std::string folder, StartingRun starting)
    : folder_(std::move(folder)), starting_(std::move(starting)),
      history_(History::of_program(folder_, starting_.identity)), ledger_(folder_),
      run_{.date = starting_.identity.date,
           .job_id = starting_.identity.job_id,
           .allocation = allocation_of(starting_),
           .limit = starting_.limit,
           .program = starting_.identity.name(),
           .command = starting_.identity.command,
           .treatment = std::nullopt,
           .is_partial = true,
           .ties = starting_.ties,
           .process = this_process_text()},
      noted_(folder_, {.name = unique_name()}) {
    run_.name = noted_.step.name;
}

void Learner::withdraw() const {
    remove_plain_file(run_path().c_str());
    remove_plain_file(step_path().c_str());
}

void Learner::warn(const std::string &cause) {
    if (!std::exchange(has_warned_, true))
        say({"warning: RADIXRANK_LEARN: ", cause, "\nThe job goes on."});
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

void Learner::write(const std::function<void()> &step) const {
    making_room(folder_, run_.entry, step);
}

// Advice that could be used, and is missing or is from an older recording than the entry's. Without
// a `recording`, the entry's is read.
void Learner::update_advice(Job &job, JobFacts &facts, Recording *recording) {
    const Entry &entry = job.entry;
    std::optional<Recording> stored;
    std::optional<Workload> workload;
    const auto update = [&](const AdviceQuestion &question, std::optional<LearntAdvice> &advice) {
        if ((advice && advice->seconds == job.description.seconds) ||
            (!recording && !RecordingHead::in(entry.path())))
            return;
        if (!recording)
            recording = &stored.emplace(read_recording(entry.path(), job.description.ranks));
        if (!workload)
            workload = Workload::take_from(*recording);
        const bool is_for_ranks = &question == &starting_.for_ranks;
        const auto borrowed =
            is_for_ranks && predicted_.empty() ? placement_.advised : std::nullopt;
        LearntAdvice fresh =
            LearntAdvice::of(*recording, *workload, question, advice ? advice->best : borrowed);
        fresh.seconds = job.description.seconds;
        write([&] { entry.store(question.shape(), fresh); });
        if (is_for_ranks)
            write([&] {
                entry.store_map_file("learnt.map", fresh.best.map, question.target.launch);
            });
        advice = std::move(fresh);
    };
    attempt([&] {
        if (facts.wants_map())
            update(starting_.for_ranks, facts.advice);
        if (starting_.within_nodes && facts.wants_map_within_nodes())
            update(*starting_.within_nodes, facts.advice_within_nodes);
    });
}

// As used.map, which later advice leaves alone.
void Learner::note_map(const Job &job, const JobFacts &facts) const {
    const auto last = std::find_if(facts.runs.rbegin(), facts.runs.rend(),
                                   [](const PastRun *run) { return run->got(renumbers); });
    if (placement_.advised && renumbers(placement_.treatment) &&
        (last == facts.runs.rend() || (*last)->map != placement_.advised->fingerprint() ||
         !path_exists(job.entry.path() + "/used.map")))
        write([&] {
            job.entry.store_map_file("used.map", placement_.advised->map,
                                     starting_.for_ranks.target.launch);
        });
}

Outlook Learner::choose_in(KnownProgram &program, Job &job, const std::vector<int> &related) {
    run_.entry = predicted_ = job.entry.name();
    JobFacts facts = program.facts_of(job, run_, related);
    facts.ties = starting_.ties;
    if (job.entry.damaged_files.empty())
        update_advice(job, facts, nullptr);
    if (const PastRun *last = program.last_run_of(job);
        !facts.advice && last && last->allocation.shape != run_.allocation.shape)
        facts.advice = carried_over(job.entry.advice(last->allocation.shape, run_.signs.ranks),
                                    starting_.for_ranks);
    Outlook outlook = Outlook::of(facts);
    state_ = outlook.state;
    placement_.treatment = outlook.next;
    if (const AdvisedMap *advised = facts.map_of(outlook.next))
        placement_.advised = *advised;
    note_map(job, facts);
    note_way_back(job, facts, outlook);
    return outlook;
}

// It is said once, in the first run that is held back after one that was not.
void Learner::note_way_back(const Job &job, const JobFacts &facts, const Outlook &outlook) {
    const Runs &runs = facts.related;
    const auto last_news = std::find_if(runs.rbegin(), runs.rend(), [](const PastRun *run) {
        return run->was_held || run->got(renumbers);
    });
    const auto &on_ranks = outlook.hold_on_ranks;
    const bool is_held =
        on_ranks ? on_ranks->state != JobState::watching || run_.limit.by == MoveLimit::By::site
                 : state_ == JobState::slower && outlook.next == outlook.best;
    if (is_held && last_news != runs.rend() && !(*last_news)->was_held) {
        run_.was_held = true;
        way_back_ = "LEARN is back to the launcher's order, because " +
                    (on_ranks ? on_ranks->reason : "runs with the map were slower") + ". " +
                    (on_ranks && on_ranks->state == JobState::tied
                         ? "Files from a run with the map may need RADIXRANK_ORDER=file:" +
                               printable(job.entry.path()) + "/used.map"
                         : "See `radixrank jobs`.");
    } else if (const auto &on_cores = outlook.hold_on_cores;
               on_cores && on_cores->state == JobState::failed && !runs.empty() &&
               runs.back()->got(pins)) {
        way_back_ = "LEARN no longer pins this job, because " + on_cores->reason +
                    ". See `radixrank jobs`.";
    }
}

// It counts as a run of the experiment if it has the advice's map, or the launcher's.
void Learner::note_stated(Job *job) {
    if (job)
        run_.entry = predicted_ = job->entry.name();
    if (!starting_.stated || starting_.stated->map == starting_.for_ranks.target.launch.map)
        return;
    const auto advice =
        job ? job->entry.advice(run_.allocation.shape, run_.signs.ranks) : std::nullopt;
    placement_.treatment =
        advice && advice->best.map == starting_.stated->map ? Treatment::map : Treatment::stated;
    placement_.advised = starting_.stated;
}

// A job at a new size gets what has proved a gain at another, as far as that is a recipe.
void Learner::borrow_from(KnownProgram &program, Job &job, const std::vector<int> &related) {
    const Outlook shown = program.outlook_for(job);
    const PastRun *last = program.last_run_of(job);
    if (!last || shown.best == Treatment::launcher || !shown.measured_gain ||
        !shown.measured_gain->is_gain())
        return;
    JobFacts there = program.facts_of(job, *last, related);
    there.ties = starting_.ties;
    // Files that are written for each node show no tie on a single one.
    const bool is_shown_free = there.tie().empty() && last->allocation.nodes > 1;
    if (const AdvisedMap *advised = there.map_of(shown.best);
        advised && renumbers(shown.best) &&
        (run_.limit.move == Move::ranks || (run_.limit.move == Move::safe && is_shown_free)))
        placement_.advised = by_recipe(advised->recipe, starting_.for_ranks);
    const bool spreads = pins(shown.best) && starting_.can_spread && run_.limit.move != Move::none;
    if (placement_.advised)
        placement_.treatment = spreads ? Treatment::pinned_with_map : Treatment::map;
    else if (spreads)
        placement_.treatment = Treatment::pinned;
}

// The run is noted before the history is read, so that runs which start together see each other.
LearntPlacement Learner::choose() {
    can_record_ = attempt([&] {
        const JobIdentity &identity = starting_.identity;
        run_.signs = Signs::of(identity, starting_.for_ranks.target.launch.size());
        write([&] {
            make_folder(folder_);
            make_own_folder(history_.path());
            history_.store(run_);
            migrate(gathered(Entry::of_version_1(folder_, identity, run_.signs.ranks), folder_),
                    history_, ledger_, run_, identity);
        });
        KnownProgram program(history_, run_.name);
        const Recognition found = program.recognise(run_.signs);
        Job *job = program.job(found.kind);
        Outlook outlook;
        if (starting_.stated)
            note_stated(found.is_of_other_size ? nullptr : job);
        else if (job && found.is_of_other_size)
            borrow_from(program, *job, found.related);
        else if (job)
            outlook = choose_in(program, *job, found.related);
        else if (found.is_unpredictable)
            outlook.state = state_ = JobState::changing;
        if (const Words damaged = program.damaged_files(); !damaged.empty())
            warn(quote(damaged.front()) + " is damaged, and is left out.");
        if (job)
            job->entry.tidy();
        // One of the runs that start together is enough for this.
        if (std::none_of(program.runs().begin(), program.runs().end(), [&](const PastRun *run) {
                return !run->treatment && run->ending.is_going && run->name < run_.name;
            })) {
            write([&] { program.tidy(); });
            attempt([&] { write([&] { ledger_.tidy(); }); });
        }
        run_.treatment = placement_.treatment;
        run_.map = placement_.advised ? placement_.advised->fingerprint() : "";
        write([&] { history_.store(run_); });
        begin_step(outlook);
    });
    if (!can_record_) {
        withdraw();
        state_ = JobState::learning;
        placement_ = {};
    }
    return placement_;
}

void Learner::begin_step(const Outlook &outlook) {
    JobStep &step = noted_.step = JobStep::of(run_, run_.program);
    step.set_ids(current_environment());
    step.set_outlook(outlook);
    step.why = starting_.stated ? "its user has stated an order"
                                : why_chosen(step.got, outlook, run_.limit, !predicted_.empty());
    if (const auto &advised = placement_.advised; advised && !starting_.stated) {
        step.label = advised->label;
        const auto &as_launched = starting_.for_ranks.target.launch.map.ranks_by_slot();
        for (int slot = 0; slot < count_of(as_launched) && renumbers(step.got); slot++)
            step.renumbered += advised->map.ranks_by_slot()[slot] != as_launched[slot] ? 1 : 0;
    }
    store_step();
}

// At its end it tells where the job stands with this run.
void Learner::update_step(Job *job) {
    JobStep &step = noted_.step;
    step.entry = run_.entry;
    step.has_ended = !run_.is_partial;
    if (const Words ties = run_.ties.value_or(Words()); !ties.empty())
        step.set_tie(ties.front());
    if (job && (step.has_ended || predicted_.empty()))
        attempt([&] {
            KnownProgram program(history_);
            step.set_outlook(program.outlook_after(run_, *job));
        });
    store_step();
}

// A job can be placed without its step.
void Learner::store_step() {
    attempt([&] { write([&] { noted_.store(); }); });
}

std::string Learner::announcement(int ranks_renumbered, int ranks_pinned) const {
    const std::string all = " of " + counted(run_.signs.ranks, "rank");
    Words changes;
    if (ranks_renumbered > 0)
        changes.push_back("renumbered " + std::to_string(ranks_renumbered) + all);
    if (ranks_pinned > 0)
        changes.push_back("pinned " + std::to_string(ranks_pinned) + all);
    if (changes.empty() || !way_back_.empty())
        return way_back_ + (changes.empty() ? "" : " It has " + changes.back() + ".");
    return "LEARN has " + join(changes, " and ") +
           (placement_.advised ? " (" + placement_.advised->label + ")" : "") +
           ". RADIXRANK_MOVE=none turns that off.";
}

std::string Learner::choice_text() const {
    const Treatment treatment = placement_.treatment;
    if (treatment == Treatment::launcher)
        return "learnt: " + (state_ == JobState::placed ? "control" : name_of(state_));
    Words parts;
    if (pins(treatment))
        parts.emplace_back("pinned");
    if (placement_.advised)
        parts.push_back(placement_.advised->label);
    return "learnt: " + join(parts, ", ");
}

Entry::Description Learner::description_by_run(const Signature &signature) const {
    return {.identity = starting_.identity,
            .ranks = run_.signs.ranks,
            .history = history_.name(),
            .signature = signature,
            .seconds = run_.seconds,
            .is_partial = run_.is_partial};
}

// Runs that end together try the same names in turn, and so come to share an entry.
Learner::Job Learner::found_job(const KnownProgram &program, const Signature &signature) {
    for (int number = 0;; number++) {
        Entry entry = Entry::named(folder_, starting_.identity, run_.signs.ranks,
                                   history_.name() + " " + std::to_string(number));
        if (program.has_lost(entry.name()))
            continue;
        bool is_new = false;
        write([&] { is_new = make_own_folder(entry.path()); });
        const auto known = is_new ? std::nullopt : awaited_description(entry);
        if (known && known->signature.differs_from(signature))
            continue;
        if (known)
            return Job{.entry = entry, .description = *known};
        write([&] { entry.describe(description_by_run(signature)); });
        founded_ = entry.name();
        return Job{.entry = entry, .description = description_by_run(signature)};
    }
}

// Nothing if the run's traffic is new, but cannot be trusted to be a kind of work: it may follow
// the placement, or be only the program's start.
std::optional<Learner::Job> Learner::job_of_run(KnownProgram &program, const Signature &signature) {
    const Job *predicted = program.job(predicted_);
    const Job *founded = program.job(founded_);
    for (const Job *job : {predicted, founded})
        if (job && !job->description.signature.differs_from(signature))
            return *job;
    if (founded && founded->description.is_partial)
        founded->entry.remove();
    run_.other_traffic = signature;
    if (predicted &&
        (placement_.treatment != Treatment::launcher || program.shows_only_start(run_, *predicted)))
        return std::nullopt;
    if (const Job *known = program.job_with(signature, run_.signs.ranks))
        return *known;
    return found_job(program, signature);
}

void Learner::learn_from(Recording &recording, const RecordedJob &recorded) {
    attempt([&] {
        run_.is_partial = recorded.is_partial;
        run_.seconds = recorded.seconds;
        run_.mpi_share = recorded.mpi_share();
        run_.work = work_of(recording);
        run_.ties = recorded.ties;
        run_.ending.has_finalized = !recorded.is_partial;
        noted_.step.set_times(recording, recorded);
        const Signature signature = Signature::of(recording);
        std::optional<Job> job;
        attempt([&] {
            Entry predicted(folder_ + "/" + predicted_);
            const auto known = predicted_.empty() ? std::nullopt : predicted.description();
            if (known && founded_.empty() && !known->signature.differs_from(signature)) {
                job = Job{.entry = predicted, .description = *known};
                return;
            }
            KnownProgram program(history_, run_.name);
            job = job_of_run(program, signature);
        });
        run_.entry = job ? job->entry.name() : predicted_;
        run_.other_traffic = job ? std::nullopt : std::optional(signature);
        write([&] { history_.store(run_); });
        if (job)
            attempt([&] {
                const bool is_new = improve(*job, recording, recorded);
                write([&] { ledger_.publish_recording_of(job->entry.name(), is_new); });
            });
        update_step(job ? &*job : nullptr);
    });
}

// Gives the entry this run's recording if that is its first or a better one, and the advice on it.
// A short trial's transfer counts for less than that of a far longer run.
bool Learner::improve(Job &job, Recording &recording, const RecordedJob &recorded) {
    Entry::Description &description = job.description;
    JobFacts facts{.related = {&run_}, .allocation = run_.allocation, .limit = run_.limit};
    facts.advice = job.entry.advice(run_.allocation.shape, description.ranks);
    const bool was_too_short = (!facts.advice || !facts.advice->is_worth_a_trial()) &&
                               recorded.seconds > 2 * description.seconds;
    const bool is_better = recorded.is_partial ? description.is_partial && was_too_short
                                               : description.is_partial || was_too_short;
    const bool is_first = job.entry.name() == founded_ && description.seconds == recorded.seconds;
    // One that has just joined a new entry leaves the recording to the run that made it.
    if (!is_better && !is_first && (predicted_.empty() || RecordingHead::in(job.entry.path())))
        return false;
    // A disk may have room for the map, though not for the recording.
    attempt([&] { write([&] { write_recording(job.entry.path(), recording, recorded); }); });
    if (is_better) {
        description.seconds = recorded.seconds;
        description.is_partial = recorded.is_partial;
        write([&] { job.entry.describe(description); });
    }
    if (is_first && placement_.advised)
        note_map(job, {});
    limit_entries(folder_);
    if (recorded.is_partial)
        return true;
    if (facts.wants_map_within_nodes())
        facts.advice_within_nodes =
            job.entry.advice(run_.allocation.shape_within_nodes, description.ranks);
    recording.job = recorded;
    update_advice(job, facts, &recording);
    return true;
}

void Learner::note_exit(bool has_finalized) {
    run_.ending = {.has_finalized = has_finalized, .has_exited = true};
    attempt([&] { write([&] { history_.store(run_); }); });
}

} // namespace radixrank
