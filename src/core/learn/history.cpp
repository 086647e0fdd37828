#include "core/learn/history.hpp"

#include "core/base/checksum.hpp"
#include "core/base/folder.hpp"
#include "core/base/own_file.hpp"
#include "core/base/permutation.hpp"
#include "core/learn/liveness.hpp"
#include "core/learn/run_file.hpp"

#include <cmath>
#include <map>
#include <set>

#include <unistd.h>

namespace radixrank {
namespace {

const char *const history_prefix = ".history-";

// Each costs a round trip on a cluster's file system.
constexpr int most_files_of_ended_runs = 24;

// Of a change of treatment, for the experiment to need a run.
constexpr int near_a_change = 3;

struct FileKind {
    const char *format;
    int version;
};
constexpr FileKind of_one_run = {.format = "radixrank-run", .version = 2};
constexpr FileKind of_many_runs = {.format = "radixrank-runs", .version = 1};
constexpr FileKind of_a_note = {.format = "radixrank-note", .version = 1};

// By its name; null if none of ours has that.
const FileKind *kind_of_file(std::string_view name) {
    const auto parts = split(name, "-.");
    if (parts.size() < 3 || parts.back() != "json" || !is_unique_name(parts[1]))
        return nullptr;
    if (parts.size() == 3)
        return parts[0] == "run" ? &of_one_run : parts[0] == "runs" ? &of_many_runs : nullptr;
    const bool is_note = parts.size() == 4 && (parts[2] == "tie" || parts[2] == "error");
    return parts[0] == "run" && is_note ? &of_a_note : nullptr;
}

std::string run_named_in(std::string_view file) { return std::string(split(file, "-.")[1]); }

// It counts even if its writer was killed before the text was in.
std::optional<std::string> note_in(const std::string &path) {
    std::string text = "a rank left a note that is cut short";
    const FileState state = visit_own_json(path, of_a_note.format, of_a_note.version,
                                           [&](const Json &root) { text = root.at("text"); });
    return state == FileState::absent ? std::nullopt : std::optional(text);
}

// Rank 0 keeps touching the file.
void judge_life(PastRun &run, const std::string &path) {
    Ending &ending = run.ending;
    const double touched = changed_at(path);
    ending.lifetime = std::max(run.seconds, touched - time_in_unique_name(run.name));
    ending.is_going = !ending.has_exited &&
                      is_still_going(run.process, static_cast<double>(std::time(nullptr)) - touched,
                                     ending.has_finalized);
}

void add_note(PastRun &run, const std::string &file, const std::string &text) {
    if (split(file, "-.")[2] == "error") {
        run.ending.error = text;
        run.ending.is_going = false;
    } else if (run.ties.value_or(Words()).empty()) {
        run.ties = Words{text};
    }
}

// The latest runs stay, and each entry's last, its last tie, and those near a change of treatment.
// Of the others the oldest go. If that is not enough, the cheapest go, and failures last.
Runs thinned(const Runs &runs) {
    enum Need { none, for_experiment, always };
    std::vector<Need> needs(runs.size(), none);
    std::map<std::string_view, std::vector<int>> by_entry;
    for (int run = 0; run < count_of(runs); run++)
        by_entry[runs[run]->entry].push_back(run);
    for (const auto &[entry, own] : by_entry) {
        for (int change = 1; change < count_of(own); change++)
            if (runs[own[change]]->treatment != runs[own[change - 1]]->treatment)
                for (int near = std::max(change - near_a_change, 0);
                     near < std::min(change + near_a_change, count_of(own)); near++)
                    needs[own[near]] = for_experiment;
        const auto tied = std::find_if(own.rbegin(), own.rend(), [&](int run) {
            return !runs[run]->ties.value_or(Words()).empty();
        });
        needs[own.back()] = needs[tied == own.rend() ? own.back() : *tied] = always;
    }
    const auto worth = [&](int run) {
        const bool is_recent = count_of(runs) - run <= History::most_runs / 10;
        const bool may_have_failed =
            !runs[run]->ending.has_exited || !runs[run]->ending.error.empty();
        const double core_seconds =
            may_have_failed ? HUGE_VAL : runs[run]->seconds * runs[run]->allocation.cores;
        return std::tuple(is_recent ? always : needs[run],
                          !is_recent && needs[run] == for_experiment ? core_seconds : 0, run);
    };
    std::vector<int> order = sequence(count_of(runs));
    std::sort(order.begin(), order.end(), [&](int a, int b) { return worth(a) > worth(b); });
    order.resize(std::min(count_of(order), History::most_runs));
    std::sort(order.begin(), order.end());
    Runs kept;
    for (const int run : order)
        kept.push_back(runs[run]);
    return kept;
}

} // namespace

std::string note_beside(const std::string &run, Note kind) {
    return run.substr(0, run.rfind('.')) + (kind == Note::tie ? "-tie.json" : "-error.json");
}

History History::of_program(const std::string &folder, const JobIdentity &identity) {
    return History(folder + "/" + history_prefix +
                   Checksum().add(std::to_string(::getuid()) + " " + identity.content()).decimal());
}

std::vector<History> History::all_in(const std::string &folder) {
    std::vector<History> histories;
    for (const auto &name : names_starting_with(folder, history_prefix))
        if (all_digits(split(name, "-").back()) && is_real_folder(folder + "/" + name))
            histories.emplace_back(folder + "/" + name);
    return histories;
}

std::string History::run_path(const std::string &name) const {
    return path_ + "/run-" + name + ".json";
}

// False if another job has removed a file meanwhile, having put its runs in a new one.
bool History::read_listed(std::vector<PastRun> &runs) {
    std::map<std::string, PastRun> by_name;
    // The names are sorted, so a run's own file comes before one that has an older copy.
    for (const std::string &name : listed_) {
        const FileKind *kind = kind_of_file(name);
        const std::string path = path_ + "/" + name;
        const auto add = [&](const Json &root) {
            if (kind == &of_one_run) {
                PastRun run = run_from_json(root);
                run.name = run_named_in(name);
                judge_life(run, path);
                by_name.emplace(run_named_in(name), std::move(run));
                return;
            }
            for (const Json &item : root.at("runs"))
                by_name.try_emplace(item.at("name"), run_from_json(item));
        };
        const FileState state = kind == &of_a_note
                                    ? FileState::sound
                                    : visit_own_json(path, kind->format, kind->version, add);
        if (state == FileState::absent)
            return false;
        if (state == FileState::damaged && !contains(damaged_files, path))
            damaged_files.push_back(path);
    }
    for (const std::string &name : listed_) {
        const auto run = by_name.find(run_named_in(name));
        if (kind_of_file(name) != &of_a_note || run == by_name.end())
            continue;
        const auto text = note_in(path_ + "/" + name);
        if (!text)
            return false;
        add_note(run->second, name, *text);
    }
    std::map<std::string, int> numbers;
    for (auto &[name, run] : by_name) {
        int &number = numbers[run.entry];
        run.number = number = std::max(run.number, number + 1);
        runs.push_back(std::move(run));
    }
    return true;
}

std::vector<PastRun> History::read() {
    for (int attempt = 0; attempt < 5; attempt++) {
        listed_.clear();
        for (const std::string &name : all_names_in(path_))
            if (kind_of_file(name))
                listed_.push_back(name);
        if (std::vector<PastRun> runs; read_listed(runs))
            return runs;
    }
    throw Error("the files in " + quote(path_) + " keep changing.", "Try again later.",
                Fault::system);
}

void History::store(const PastRun &run) const {
    Json root = {{"format", of_one_run.format}, {"version", of_one_run.version}};
    root.update(run_to_json(run));
    write_file(run_path(run.name), document(root));
}

void History::store_together(const Runs &runs) const {
    Json items = Json::array();
    for (const PastRun *run : runs)
        items.push_back(run_to_json(*run));
    write_file(path_ + "/runs-" + unique_name() + ".json",
               document({{"format", of_many_runs.format},
                         {"version", of_many_runs.version},
                         {"runs", std::move(items)}}));
}

void History::remove_file(const std::string &name) const {
    const FileKind &kind = *kind_of_file(name);
    remove_if_ours(path_ + "/" + name, FileMark::of_json(kind.format, kind.version));
}

// A file is removed only once a new one has its runs. So jobs that do this at once lose nothing.
void History::tidy(const Runs &kept) {
    for (const std::string &path : std::exchange(damaged_files, {}))
        remove_file(path.substr(path_.size() + 1));
    Runs ended;
    std::set<std::string> going;
    for (const PastRun *run : kept) {
        if (run->ending.is_going)
            going.insert(run->name);
        else
            ended.push_back(run);
    }
    Words replaced_files;
    std::copy_if(listed_.begin(), listed_.end(), std::back_inserter(replaced_files),
                 [&](const std::string &name) {
                     return kind_of_file(name) == &of_many_runs ||
                            going.count(run_named_in(name)) == 0;
                 });
    if (count_of(replaced_files) <= most_files_of_ended_runs)
        return;
    store_together(thinned(ended));
    for (const std::string &name : replaced_files)
        remove_file(name);
    remove_abandoned_scratch(path_);
}

void History::remove() {
    for (const std::string &name : std::exchange(listed_, {}))
        remove_file(name);
    remove_abandoned_scratch(path_);
    ::rmdir(path_.c_str());
}

} // namespace radixrank
