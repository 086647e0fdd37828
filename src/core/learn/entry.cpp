#include "core/learn/entry.hpp"

#include "core/base/checksum.hpp"
#include "core/base/folder.hpp"
#include "core/base/own_file.hpp"
#include "core/learn/liveness.hpp"
#include "core/order/map_file.hpp"
#include "core/recording/recording_folder.hpp"

#include <cmath>

#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

constexpr int entry_version = 1;
constexpr int most_runs_of_a_kind = 20;
constexpr int most_maps = 8;
const char *const description_name = "job.json";

// Of a JSON file in an entry, by its name; empty if none of ours has that.
std::string format_of(std::string_view name) {
    const auto parts = split(name, "-.");
    if (name == description_name)
        return "radixrank-job";
    if (parts.size() < 3 || parts.back() != "json")
        return "";
    if (parts.size() == 3 && parts[0] == "map" && all_digits(parts[1]))
        return "radixrank-learnt-map";
    if (parts[0] != "run" || !is_unique_name(parts[1]))
        return "";
    if (parts.size() == 4 && (parts[2] == "tie" || parts[2] == "error"))
        return "radixrank-note";
    return parts.size() == 3 ? "radixrank-run" : "";
}

constexpr int learnt_map_version = 2;

int version_of(std::string_view name) {
    return starts_with(name, "map-") ? learnt_map_version : entry_version;
}

bool is_map_file(const std::string &name) { return name == "learnt.map" || name == "used.map"; }

bool has_own_name(const std::string &name) { return is_map_file(name) || !format_of(name).empty(); }

// Our maps leave rank 0 in slot 0.
FileMark mark_of(const std::string &name) {
    return is_map_file(name) ? FileMark{.start = "0,"}
                             : FileMark::of_json(format_of(name), version_of(name));
}

void write_own(const std::string &folder, const std::string &name, const std::string &text) {
    require_replaceable(folder + "/" + name, mark_of(name));
    write_file(folder + "/" + name, text);
}

struct stat status_of(const std::string &path) {
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0)
        status = {};
    return status;
}

double changed_at(const std::string &path) {
    const timespec time = status_of(path).st_mtim;
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// What is not there just now comes first, so that it is not taken for old.
void newest_first(Words &paths) {
    std::vector<std::pair<double, std::string>> dated;
    for (const auto &path : paths) {
        const double time = changed_at(path);
        dated.emplace_back(time > 0 ? time : HUGE_VAL, path);
    }
    std::sort(dated.rbegin(), dated.rend());
    for (std::size_t i = 0; i < paths.size(); i++)
        paths[i] = dated[i].second;
}

double figure(const Json &root, const char *field, double most) {
    const double value = root.at(field);
    if (!(value >= 0 && value <= most))
        throw Error(std::string(field) + " makes no sense.", "");
    return value;
}

Signature signature_in(const Json &root) {
    Signature signature{root.at("signature").get<std::vector<double>>()};
    if (signature.sums.size() != Signature::length)
        throw Error("signature makes no sense.", "");
    return signature;
}

// A map of version 1 has the share of the transfer that it saves, and the run's share in MPI.
Saving saving_in(const Json &root) {
    if (root.at("version") == 1) {
        const double saved = figure(root, "saved_share", 1) * figure(root, "mpi_share", 1);
        return {.expected = saved, .low = 0, .high = saved};
    }
    const auto [expected, low, high] = root.at("saving").get<std::array<double, 3>>();
    return {.expected = expected, .low = low, .high = high};
}

template <class Enum>
Enum named(const Words &names, const std::string &name) {
    const auto found = std::find(names.begin(), names.end(), name);
    return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

// A run that was noted only with its recording lacks the fields from `move` on.
PastRun run_from(const Json &root) {
    const bool is_partial = root.at("partial");
    const Json ties = root.value("ties", Json());
    return {.number = static_cast<int>(figure(root, "number", 1e9)),
            .date = root.at("date"),
            .job_id = or_empty(root.at("job_id")),
            .shape = root.at("shape"),
            .move = named<Move>(move_names(), root.value("move", "safe")),
            .state = named<JobState>(job_state_names(), root.at("state")),
            .map = or_empty(root.at("map")),
            .is_partial = is_partial,
            .cores = static_cast<int>(figure(root, "cores", 1e9)),
            .seconds = figure(root, "seconds", 1e9),
            .mpi_share = figure(root, "mpi_share", 1),
            .work = figure(root, "work", 1e30),
            .signature = signature_in(root),
            .ties = ties.is_null() ? std::nullopt : std::optional(ties.get<Words>()),
            .process = root.value("process", ""),
            .ending = {.has_finalized = root.value("finalized", !is_partial),
                       .has_exited = root.value("exited", !is_partial)}};
}

// It counts even if its writer was killed before the text was in.
std::optional<std::string> note_in(const std::string &path) {
    std::string text = "a rank left a note that is cut short";
    const FileState state = visit_own_json(path, "radixrank-note", entry_version,
                                           [&](const Json &root) { text = root.at("text"); });
    return state == FileState::absent ? std::nullopt : std::optional(text);
}

} // namespace

std::string note_beside(const std::string &run, Note kind) {
    return run.substr(0, run.rfind('.')) + (kind == Note::tie ? "-tie.json" : "-error.json");
}

Entry Entry::of_job(const std::string &folder, const JobIdentity &identity, int ranks) {
    Json key = {::getuid(), identity.script.empty() ? identity.executable : identity.script};
    for (std::size_t i = 1; i < identity.command.size(); i++)
        key.push_back(Checksum().add(identity.command[i]).decimal());
    std::string name = identity.name().substr(0, 40);
    std::replace_if(name.begin(), name.end(), [](char c) { return !is_alphanumeric(c); }, '_');
    return Entry(folder + "/" + name + "-" + std::to_string(ranks) + "-" +
                 Checksum().add(compact(key)).decimal());
}

std::vector<Entry> Entry::all_in(const std::string &folder) {
    std::vector<Entry> entries;
    for (const auto &name : names_starting_with(folder, "")) {
        const auto parts = split(name, "-");
        const Entry entry(folder + "/" + name);
        if (parts.size() == 3 && all_digits(parts[1]) && all_digits(parts[2]) &&
            S_ISDIR(status_of(entry.path()).st_mode) && entry.is_described())
            entries.push_back(entry);
    }
    return entries;
}

std::string Entry::run_path(const std::string &name) const {
    return path_ + "/run-" + name + ".json";
}

bool Entry::is_described() const {
    try {
        const Origin origin = origin_of(path_ + "/" + description_name, mark_of(description_name));
        return origin == Origin::ours || origin == Origin::later_release;
    } catch (const Error &) {
        return true;
    }
}

bool Entry::is_own() const {
    const struct stat status = status_of(path_);
    return S_ISDIR(status.st_mode) && status.st_uid == ::geteuid();
}

void Entry::prepare(const JobIdentity &identity, int ranks) const {
    make_folder(path_.substr(0, path_.rfind('/')));
    make_private_folder(path_);
    if (!is_own())
        throw Error(quote(path_) + " is not a folder of yours.", "Name a folder of your own.");
    if (visit_own_json(path_ + "/" + description_name, "radixrank-job", entry_version,
                       [](const Json &) {}) == FileState::sound)
        return;
    write_own(path_, description_name,
              document({{"format", "radixrank-job"},
                        {"version", entry_version},
                        {"program", identity.program},
                        {"script", or_null(identity.script)},
                        {"command", identity.command},
                        {"ranks", ranks}}));
}

Entry::Description Entry::description() const {
    return read_json_file(path_ + "/" + description_name, "radixrank-job", entry_version,
                          "The job's next run writes it again.", [](const Json &root) {
                              return Description{
                                  .identity = {.program = root.at("program"),
                                               .script = or_empty(root.at("script")),
                                               .command = root.at("command")},
                                  .ranks = static_cast<int>(figure(root, "ranks", most_slots))};
                          });
}

template <class Read>
void Entry::read_file(const std::string &name, Read read) {
    if (visit_own_json(path_ + "/" + name, format_of(name), version_of(name), read) ==
            FileState::damaged &&
        !contains(damaged_files, name))
        damaged_files.push_back(name);
}

std::optional<LearntMap> Entry::learnt_map(const std::string &shape, int ranks) {
    std::optional<LearntMap> learnt;
    read_file("map-" + shape + ".json", [&](const Json &root) {
        const Map map(root.at("map").get<std::vector<int>>());
        if (map.size() != ranks || root.at("fingerprint") != fingerprint_text(map))
            throw Error("map makes no sense.", "");
        learnt = {.shape = shape,
                  .map = map,
                  .label = printable(root.at("label").get<std::string>()),
                  .saving = saving_in(root),
                  .is_needed = root.at("needed"),
                  .signature = signature_in(root),
                  .seconds = figure(root, "seconds", 1e9),
                  .is_from_partial = root.at("partial")};
    });
    return learnt;
}

std::vector<std::pair<std::string, PastRun>> Entry::runs_by_name() {
    std::vector<std::pair<std::string, PastRun>> runs;
    const Words names = all_names_in(path_);
    for (const auto &name : names)
        if (format_of(name) == "radixrank-run")
            read_file(name, [&](const Json &root) { runs.emplace_back(name, run_from(root)); });
    for (auto &[name, run] : runs) {
        const auto note = [&, &file = name](Note kind) {
            const std::string beside = note_beside(file, kind);
            return contains(names, beside) ? note_in(path_ + "/" + beside) : std::nullopt;
        };
        if (const auto tie = note(Note::tie); tie && run.ties.value_or(Words()).empty())
            run.ties = Words{*tie};
        Ending &ending = run.ending;
        const double touched = changed_at(path_ + "/" + name);
        ending.error = note(Note::error).value_or("");
        ending.lifetime =
            std::max(run.seconds, touched - time_in_unique_name(split(name, "-.")[1]));
        ending.is_going =
            !ending.has_exited && ending.error.empty() &&
            is_still_going(run.process, static_cast<double>(std::time(nullptr)) - touched,
                           ending.has_finalized);
    }
    return runs;
}

std::vector<PastRun> Entry::runs() {
    std::vector<PastRun> runs;
    for (const auto &[name, run] : runs_by_name())
        runs.push_back(run);
    return runs;
}

void Entry::store(const LearntMap &learnt, const Placement &launch) const {
    write_own(path_, "map-" + learnt.shape + ".json",
              document({{"format", "radixrank-learnt-map"},
                        {"version", learnt_map_version},
                        {"label", learnt.label},
                        {"saving", {learnt.saving.expected, learnt.saving.low, learnt.saving.high}},
                        {"needed", learnt.is_needed},
                        {"seconds", learnt.seconds},
                        {"partial", learnt.is_from_partial},
                        {"signature", learnt.signature.sums},
                        {"fingerprint", fingerprint_text(learnt.map)},
                        {"map", learnt.map.ranks_by_slot()}}));
    write_own(path_, "learnt.map", map_file_text(launch, learnt.map));
}

void Entry::store_used(const Map &map, const Placement &launch) const {
    write_own(path_, "used.map", map_file_text(launch, map));
}

void Entry::store(const PastRun &run, const std::string &name) const {
    write_file(run_path(name), document({{"format", "radixrank-run"},
                                         {"version", entry_version},
                                         {"number", run.number},
                                         {"date", run.date},
                                         {"job_id", or_null(run.job_id)},
                                         {"shape", run.shape},
                                         {"state", job_state_names()[static_cast<int>(run.state)]},
                                         {"map", or_null(run.map)},
                                         {"partial", run.is_partial},
                                         {"cores", run.cores},
                                         {"seconds", run.seconds},
                                         {"mpi_share", run.mpi_share},
                                         {"work", run.work},
                                         {"signature", run.signature.sums},
                                         {"move", move_names()[static_cast<int>(run.move)]},
                                         {"ties", run.ties ? Json(*run.ties) : Json()},
                                         {"process", run.process},
                                         {"finalized", run.ending.has_finalized},
                                         {"exited", run.ending.has_exited}}));
}

bool Entry::remove_file(const std::string &name) const {
    return remove_if_ours(path_ + "/" + name, mark_of(name));
}

void Entry::tidy() {
    // Runs with a map must not push out those in the launcher's order that they are compared with.
    const auto runs = runs_by_name();
    std::array<int, 2> newer_of_its_kind = {};
    for (auto run = runs.rbegin(); run != runs.rend(); ++run)
        if (newer_of_its_kind[run->second.map.empty()]++ >= most_runs_of_a_kind &&
            remove_file(run->first))
            for (const Note kind : {Note::tie, Note::error})
                remove_file(note_beside(run->first, kind));
    Words maps;
    for (const auto &name : names_starting_with(path_, "map-"))
        if (has_own_name(name))
            maps.push_back(path_ + "/" + name);
    newest_first(maps);
    for (int i = most_maps; i < count_of(maps); i++)
        remove_file(maps[i].substr(path_.size() + 1));
    for (const auto &name : std::exchange(damaged_files, {}))
        remove_file(name);
    tidy_recording_folder(path_);
}

double Entry::bytes() const {
    double sum = 0;
    for (const auto &name : names_starting_with(path_, "map-"))
        sum += has_own_name(name) ? static_cast<double>(status_of(path_ + "/" + name).st_size) : 0;
    for (const auto &name : recording_file_names())
        for (const char *folder : {"/", "/partial/"})
            sum += static_cast<double>(status_of(path_ + folder + name).st_size);
    return sum;
}

// The description goes last, since it is what shows the rest to be an entry.
void Entry::remove() const {
    try {
        if (origin_of(path_ + "/" + description_name, mark_of(description_name)) != Origin::ours)
            return;
        const Words names = all_names_in(path_);
        for (const auto &name : names)
            if (has_own_name(name) &&
                origin_of(path_ + "/" + name, mark_of(name)) == Origin::later_release)
                return;
        remove_recording(path_);
        for (const auto &name : names)
            if (has_own_name(name) && name != description_name)
                remove_file(name);
    } catch (const Error &) {
        return; // another time
    }
    remove_file(description_name);
    ::rmdir(path_.c_str());
}

std::vector<Entry> other_entries(const std::string &folder, const Entry &kept) {
    Words paths;
    for (const Entry &entry : Entry::all_in(folder))
        if (entry.is_own() && entry.path() != kept.path())
            paths.push_back(entry.path());
    newest_first(paths);
    return {paths.begin(), paths.end()};
}

void limit_entries(const std::string &folder, const Entry &kept, int most_entries,
                   double most_bytes) {
    double bytes = kept.bytes();
    int count = 1;
    for (const Entry &entry : other_entries(folder, kept)) {
        bytes += entry.bytes();
        if (++count > most_entries || bytes > most_bytes)
            entry.remove();
    }
}

} // namespace radixrank
