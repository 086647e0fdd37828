#include "tool/usage/usage.hpp"

#include "core/base/folder.hpp"
#include "core/learn/known_program.hpp"
#include "core/learn/user_folder.hpp"

#include <cstring>
#include <unordered_map>

#include <pwd.h>
#include <unistd.h>

namespace radixrank {
namespace {

// Of one user. A year of jobs has fewer.
constexpr std::size_t most_jobs_of_a_user = 10000;
constexpr std::size_t most_steps_with_an_id = 20000;

// The others have too little transfer to change the totals.
constexpr std::size_t most_prospects = 5000;

class UsersUsage {
public:
    UsersUsage(uid_t user, const UsageQuery &query, Usage &usage)
        : user_(user), query_(query), usage_(usage) {}

    void add(const JobStep &step, const std::string &ledger) {
        key_.assign(step.entry).append("/").append(step.program).append("/").append(ledger);
        auto job = jobs_.find(key_);
        if (job == jobs_.end() && jobs_.size() >= most_jobs_of_a_user) {
            JobStep lumped = step;
            lumped.entry.clear();
            lumped.program = "(others)";
            lumped.is_map_held = lumped.can_spread = false;
            return add_to(jobs_.try_emplace("", user_, ledger).first->second, lumped);
        }
        if (job == jobs_.end())
            job = jobs_.try_emplace(key_, user_, ledger).first;
        add_to(job->second, step);
    }

    void finish() {
        for (auto &[key, job] : jobs_) {
            const auto wanted = wanted_.find(&job);
            if (query_.job_id.empty() ? job.runs == 0 : wanted == wanted_.end())
                continue;
            if (wanted != wanted_.end())
                for (JobStep &step : wanted->second)
                    usage_.steps.push_back({.step = std::move(step), .job = usage_.jobs.size()});
            usage_.jobs.push_back(std::move(job));
        }
    }

private:
    void add_to(WatchedJob &job, const JobStep &step) {
        const double start = time_in_unique_name(step.name);
        job.add(step, start >= query_.since);
        if (start < query_.since)
            return;
        usage_.first_start = usage_.first_start > 0 ? std::min(usage_.first_start, start) : start;
        usage_.last_start = std::max(usage_.last_start, start);
        if (!query_.job_id.empty() && step.has_id(query_.job_id) &&
            ++wanted_steps_ <= most_steps_with_an_id)
            wanted_[&job].push_back(step);
    }

    uid_t user_;
    const UsageQuery &query_;
    Usage &usage_;
    std::string key_;
    std::unordered_map<std::string, WatchedJob> jobs_;
    std::map<const WatchedJob *, std::vector<JobStep>> wanted_;
    std::size_t wanted_steps_ = 0;
};

// They have their own runs, until the next of those moves them to the ledger.
void add_entries_of_version_1(const std::string &folder, const UsageQuery &query, Usage &usage) {
    for (Entry &entry : Entry::all_in(folder)) {
        try {
            const auto description =
                may_read_in_full(entry.path()) ? entry.description() : std::nullopt;
            if (!description || !description->history.empty())
                continue;
            KnownProgram program = KnownProgram::with(entry);
            UsersUsage own(owner_of(entry.path()).value_or(0), query, usage);
            for (const JobStep &step : program.steps_of(*program.job(entry.name())))
                own.add(step, entry.path());
            own.finish();
        } catch (const Error &error) {
            usage.warnings.push_back(std::string("warning: leaving out a job: ") + error.what());
        }
    }
}

} // namespace

void check_learn_folder(const std::string &folder) {
    if (!names_in_folder(folder))
        throw Error("cannot read the folder " + quote(folder) + ": " + std::strerror(errno) + ".",
                    "Name a folder that jobs have had as RADIXRANK_LEARN.");
}

Usage Usage::of(const UsageQuery &query) {
    Usage usage;
    for (const std::string &folder : query.folders) {
        check_learn_folder(folder);
        if (!query.is_of_others)
            add_entries_of_version_1(folder, query, usage);
    }
    int closed = 0;
    for (UsersLedgers &ledgers : UsersLedgers::all_in(query.folders)) {
        Words &paths = ledgers.paths;
        if (query.is_of_others)
            paths.erase(std::remove_if(paths.begin(), paths.end(), may_read_in_full), paths.end());
        closed += ledgers.is_closed ? 1 : 0;
        UsersUsage own(ledgers.user, query, usage);
        const std::string trouble = ledgers.read(
            [&](const JobStep &step, const std::string &path) { own.add(step, path); });
        own.finish();
        if (!trouble.empty())
            usage.warnings.push_back("warning: leaving out some steps of " +
                                     user_name(ledgers.user) + ": " + trouble);
    }
    if (closed > 0)
        usage.warnings.push_back("warning: leaving out the jobs of " + counted(closed, "user") +
                                 ", which you may not read.");
    std::sort(usage.steps.begin(), usage.steps.end(),
              [](const StepOfJob &a, const StepOfJob &b) { return a.step.name < b.step.name; });
    return usage;
}

void Usage::work_out(Prospects &prospects) {
    std::vector<WatchedJob *> wanted;
    for (WatchedJob &job : jobs)
        if (!job.last.entry.empty() && job.last.recorded_seconds > 0)
            wanted.push_back(&job);
    std::sort(wanted.begin(), wanted.end(), [](const WatchedJob *a, const WatchedJob *b) {
        return a->hours_of_transfer() > b->hours_of_transfer();
    });
    if (std::any_of(wanted.begin(), wanted.end(),
                    [&](const WatchedJob *job) { return job->user != wanted.front()->user; }))
        prospects.halve_time_of_each_user();
    std::map<uid_t, std::size_t> of_user;
    std::size_t asked = 0;
    for (WatchedJob *job : wanted)
        if (++of_user[job->user] <= most_prospects / 2 && ++asked <= most_prospects)
            job->prospect =
                prospects.of(readable_recording(job->ledger, job->last.entry), job->user);
}

std::string user_name(uid_t user) {
    static std::map<uid_t, std::string> names;
    const auto [known, is_new] = names.try_emplace(user, std::to_string(user));
    if (const passwd *account = is_new ? ::getpwuid(user) : nullptr)
        known->second = printable(account->pw_name);
    return known->second;
}

} // namespace radixrank
