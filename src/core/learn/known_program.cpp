#include "core/learn/known_program.hpp"

#include "core/base/folder.hpp"
#include "core/learn/user_folder.hpp"

namespace radixrank {
namespace {

std::string folder_above(const std::string &path) {
    const auto slash = path.rfind('/');
    return slash == std::string::npos ? "." : path.substr(0, slash);
}

// Another user may have made one of that name since.
bool is_lost(const std::string &entry, const History &history) {
    const auto owner = owner_of(entry);
    return owner ? owner != owner_of(history.path()).value_or(*owner) : is_absent(entry);
}

} // namespace

KnownProgram::KnownProgram(History history, const std::string &own_run)
    : history_(std::move(history)) {
    if (!is_absent(history_.path()))
        all_runs_ = history_.read();
    std::set<std::string> entries;
    for (const PastRun &run : all_runs_)
        if (!run.entry.empty() && entries.insert(run.entry).second &&
            is_lost(folder_above(history_.path()) + "/" + run.entry, history_))
            lost_.insert(run.entry);
    // With an entry go the runs before it that never got one.
    std::map<int, std::string> last_lost; // by size
    for (const PastRun &run : all_runs_)
        if (has_lost(run.entry))
            last_lost[run.signs.ranks] = run.name;
    for (const PastRun &run : all_runs_)
        if (run.name != own_run && !has_lost(run.entry) &&
            (!run.entry.empty() || run.ending.is_going || run.name > last_lost[run.signs.ranks]))
            runs_.push_back(&run);
}

KnownProgram KnownProgram::with(Entry entry) {
    auto description = entry.description();
    if (!description)
        throw Error(quote(entry.path() + "/job.json") + " is damaged or missing.",
                    "The job's next run learns afresh.");
    const bool is_of_version_1 = description->history.empty();
    KnownProgram program(History(
        is_of_version_1 ? entry.path() : folder_above(entry.path()) + "/" + description->history));
    if (is_of_version_1 && !program.all_runs_.empty()) {
        const PastRun &last = program.all_runs_.back();
        description->signature = last.other_traffic.value_or(Signature());
        entry.add_recording_of_version_1(last.allocation.shape, *description);
        for (PastRun &run : program.all_runs_) {
            run.entry = entry.name();
            run.signs.ranks = description->ranks;
            if (run.other_traffic && !run.other_traffic->differs_from(description->signature))
                run.other_traffic.reset();
        }
    }
    program.jobs_.emplace(entry.name(), Job{.entry = entry, .description = *description});
    return program;
}

KnownProgram::Job *KnownProgram::job(const std::string &entry) {
    if (entry.empty() || has_lost(entry))
        return nullptr;
    auto known = jobs_.find(entry);
    if (known == jobs_.end()) {
        Entry found(folder_above(history_.path()) + "/" + entry);
        const auto description = found.description();
        if (!found.damaged_files.empty())
            damaged_.push_back(found);
        known = jobs_.try_emplace(entry).first;
        if (description)
            known->second.emplace(Job{.entry = found, .description = *description});
    }
    std::optional<Job> &read = known->second;
    return read ? &*read : nullptr;
}

KnownProgram::Job *KnownProgram::job_with(const Signature &signature, int ranks) {
    std::set<std::string_view> seen;
    for (const PastRun *run : runs_)
        if (run->signs.ranks == ranks && seen.insert(run->entry).second)
            if (Job *known = job(run->entry);
                known && !known->description.signature.differs_from(signature))
                return known;
    return nullptr;
}

// Once another that was cut off has had the same traffic, that is how the job now runs.
bool KnownProgram::shows_only_start(const PastRun &run, const Job &job) const {
    const auto ended_alike = [&](const PastRun *other) {
        return other->name < run.name && other->entry == job.entry.name() &&
               !other->ending.is_going && other->other_traffic && run.other_traffic &&
               !other->other_traffic->differs_from(*run.other_traffic);
    };
    return run.is_partial && run.seconds < job.description.seconds &&
           (run.ending.is_going || std::none_of(runs_.begin(), runs_.end(), ended_alike));
}

// Traffic that no entry has is a kind of its own.
std::string KnownProgram::kind_of(const PastRun &run) {
    if (!run.is_recorded() || !run.other_traffic)
        return run.is_recorded() ? run.entry : "";
    if (const Job *predicted = job(run.entry); predicted && shows_only_start(run, *predicted))
        return "";
    const Job *other = job_with(*run.other_traffic, run.signs.ranks);
    return other ? other->entry.name() : run.name;
}

Recognition KnownProgram::recognise(const Signs &signs) {
    std::vector<KnownRun> known;
    known.reserve(runs_.size());
    for (const PastRun *run : runs_)
        known.push_back({.signs = &run->signs,
                         .kind = run->signs.options == signs.options ? kind_of(*run) : "",
                         .is_running = run->ending.is_going});
    Recognition found = Recognition::of(signs, known);
    if (is_unique_name(found.kind) || !job(found.kind))
        found.kind.clear();
    return found;
}

JobFacts KnownProgram::facts_of(Job &job, const PastRun &next, const std::vector<int> &related) {
    JobFacts facts{.allocation = next.allocation, .limit = next.limit};
    const std::string entry = job.entry.name();
    for (int place = 0; place < count_of(runs_); place++) {
        const PastRun *run = runs_[place];
        const bool is_related = std::binary_search(related.begin(), related.end(), place);
        if (!run->treatment) {
            facts.starting_before += is_related && run->ending.is_going && run->name < next.name;
            continue;
        }
        if (run->entry == entry)
            facts.runs.push_back(run);
        if (run->entry == entry || is_related)
            facts.related.push_back(run);
        if (run->entry == entry && run->other_traffic && kind_of(*run) == run->name)
            facts.strays.push_back(run);
    }
    const int ranks = job.description.ranks;
    facts.advice = job.entry.advice(next.allocation.shape, ranks);
    if (facts.wants_map_within_nodes())
        facts.advice_within_nodes = job.entry.advice(next.allocation.shape_within_nodes, ranks);
    return facts;
}

const PastRun *KnownProgram::last_run_of(const Job &job) const {
    const std::string entry = job.entry.name();
    const auto last = std::find_if(runs_.rbegin(), runs_.rend(),
                                   [&](const PastRun *run) { return run->entry == entry; });
    return last == runs_.rend() ? nullptr : *last;
}

Outlook KnownProgram::outlook_for(Job &job, const std::optional<LearntAdvice> &worked_out) {
    const PastRun *last = last_run_of(job);
    return last ? outlook_after(*last, job, worked_out) : Outlook();
}

Outlook KnownProgram::outlook_after(const PastRun &run, Job &job,
                                    const std::optional<LearntAdvice> &worked_out) {
    const Recognition recognition = recognise(run.signs);
    JobFacts facts = facts_of(job, run, recognition.related);
    if (!facts.advice)
        facts.advice = worked_out;
    Outlook outlook = Outlook::of(facts);
    if (recognition.kind != job.entry.name()) {
        outlook.next = Treatment::launcher;
        outlook.state = JobState::changing;
        outlook.hold_on_ranks = Hold{.state = JobState::changing,
                                     .reason = "runs of its command have had other traffic too"};
    }
    return outlook;
}

std::vector<JobStep> KnownProgram::steps_of(Job &job) {
    const Outlook outlook = outlook_for(job);
    std::vector<JobStep> steps;
    for (const PastRun *run : runs_)
        if (run->entry == job.entry.name()) {
            steps.push_back(JobStep::of(*run, job.description.identity.name()));
            steps.back().why = "an earlier release chose so";
            steps.back().set_outlook(outlook);
        }
    return steps;
}

Words KnownProgram::damaged_files() const {
    Words paths = history_.damaged_files;
    const auto add = [&](const Entry &entry) {
        paths.insert(paths.end(), entry.damaged_files.begin(), entry.damaged_files.end());
    };
    std::for_each(damaged_.begin(), damaged_.end(), add);
    for (const auto &[name, known] : jobs_)
        if (known)
            add(known->entry);
    return paths;
}

void KnownProgram::tidy() {
    for (const Entry &entry : std::exchange(damaged_, {}))
        entry.remove();
    Runs kept;
    for (const PastRun &run : all_runs_)
        if (run.ending.is_going ||
            (run.treatment && std::binary_search(runs_.begin(), runs_.end(), &run)))
            kept.push_back(&run);
    history_.tidy(kept);
}

// Jobs may do this at once. The runs keep their names, so none is added twice, and whoever finds
// them gone leaves the rest to the job that took them.
void migrate(Entry entry, const History &history, const Ledger &ledger, const PastRun &starting,
             const JobIdentity &identity) {
    const auto is_of_version_1 = [&] {
        const auto found = is_own_folder(entry.path()) ? entry.description() : std::nullopt;
        return found && found->history.empty();
    };
    if (!is_of_version_1())
        return;
    KnownProgram old = KnownProgram::with(entry);
    if (old.runs().empty() || !is_of_version_1())
        return;
    std::vector<PastRun> runs;
    for (const PastRun *run : old.runs()) {
        PastRun &moved = runs.emplace_back(*run);
        moved.signs = starting.signs;
        if (moved.allocation.shape == starting.allocation.shape)
            moved.allocation = starting.allocation;
    }
    Runs moved;
    for (const PastRun &run : runs)
        moved.push_back(&run);
    history.store_together(moved);
    ledger.store_together(old.steps_of(*old.job(entry.name())));
    Entry::Description description = old.job(entry.name())->description;
    description.identity.folder = identity.folder;
    description.identity.date = runs.front().date;
    description.history = history.name();
    if (runs.back().got(renumbers))
        entry.note_learnt_map_as_used();
    entry.describe(description);
    old.history().remove();
}

} // namespace radixrank
