#include "core/learn/entry.hpp"

#include "core/base/checksum.hpp"
#include "core/base/folder.hpp"
#include "core/base/json.hpp"
#include "core/order/map_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

constexpr int entry_version = 1;
constexpr int most_runs_of_a_kind = 20;
constexpr int most_maps = 8;
const char *const description_name = "/job.json";

bool ends_in(std::string_view name, std::string_view end) {
    return name.size() >= end.size() && name.substr(name.size() - end.size()) == end;
}

struct stat status_of(const std::string &path) {
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0)
        status = {};
    return status;
}

void newest_first(std::vector<std::string> &paths) {
    std::vector<std::tuple<std::time_t, long, std::string>> dated;
    for (const auto &path : paths) {
        const timespec time = status_of(path).st_mtim;
        dated.emplace_back(time.tv_sec, time.tv_nsec, path);
    }
    std::sort(dated.rbegin(), dated.rend());
    for (std::size_t i = 0; i < paths.size(); i++)
        paths[i] = std::get<std::string>(dated[i]);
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

PastRun run_from(const Json &root) {
    const auto &names = job_state_names();
    const auto state = std::find(names.begin(), names.end(), root.at("state").get<std::string>());
    return {.number = static_cast<int>(figure(root, "number", 1e9)),
            .date = root.at("date"),
            .job_id = or_empty(root.at("job_id")),
            .shape = root.at("shape"),
            .state = static_cast<JobState>(state == names.end() ? 0 : state - names.begin()),
            .map = or_empty(root.at("map")),
            .is_partial = root.at("partial"),
            .cores = static_cast<int>(figure(root, "cores", 1e9)),
            .seconds = figure(root, "seconds", 1e9),
            .mpi_share = figure(root, "mpi_share", 1),
            .work = figure(root, "work", 1e30),
            .signature = signature_in(root)};
}

} // namespace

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
        const std::string path = folder + "/" + name;
        if (parts.size() == 3 && all_digits(parts[1]) && all_digits(parts[2]) &&
            S_ISDIR(status_of(path).st_mode) &&
            (path_exists(path + description_name) || errno == EACCES))
            entries.emplace_back(path);
    }
    return entries;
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
    write_file(path_ + description_name, document({{"format", "radixrank-job"},
                                                   {"version", entry_version},
                                                   {"program", identity.program},
                                                   {"script", or_null(identity.script)},
                                                   {"command", identity.command},
                                                   {"ranks", ranks}}));
}

Entry::Description Entry::description() const {
    return read_json_file(path_ + description_name, "radixrank-job", entry_version,
                          "The job's next run writes it again.", [](const Json &root) {
                              return Description{
                                  .identity = {.program = root.at("program"),
                                               .script = or_empty(root.at("script")),
                                               .command = root.at("command")},
                                  .ranks = static_cast<int>(figure(root, "ranks", most_slots))};
                          });
}

template <class Read>
void Entry::read_file(const std::string &name, const char *format, Read read) {
    const std::string path = path_ + "/" + name;
    try {
        if (!ends_in(name, ".json") || !path_exists(path))
            return;
        if (!S_ISREG(status_of(path).st_mode))
            throw Error("it is not a plain file.", "");
        visit_json_file(path, format, entry_version, "", read);
    } catch (const Error &) {
        // Another job may just have removed it.
        if (path_exists(path) && !contains(damaged_files, path))
            damaged_files.push_back(path);
    }
}

std::optional<LearntMap> Entry::learnt_map(const std::string &shape, int ranks) {
    std::optional<LearntMap> learnt;
    read_file("map-" + shape + ".json", "radixrank-learnt-map", [&](const Json &root) {
        const Map map(root.at("map").get<std::vector<int>>());
        if (map.size() != ranks || root.at("fingerprint") != fingerprint_text(map))
            throw Error("map makes no sense.", "");
        learnt = {.shape = shape,
                  .map = map,
                  .label = printable(root.at("label").get<std::string>()),
                  .saved_share = figure(root, "saved_share", 1),
                  .is_needed = root.at("needed"),
                  .signature = signature_in(root),
                  .seconds = figure(root, "seconds", 1e9),
                  .mpi_share = figure(root, "mpi_share", 1),
                  .is_from_partial = root.at("partial")};
    });
    return learnt;
}

std::vector<std::pair<std::string, PastRun>> Entry::runs_by_file() {
    std::vector<std::pair<std::string, PastRun>> runs;
    for (const auto &name : names_starting_with(path_, "run-"))
        read_file(name, "radixrank-run",
                  [&](const Json &root) { runs.emplace_back(name, run_from(root)); });
    return runs;
}

std::vector<PastRun> Entry::runs() {
    std::vector<PastRun> runs;
    for (const auto &[name, run] : runs_by_file())
        runs.push_back(run);
    return runs;
}

void Entry::store(const LearntMap &learnt, const Placement &launch) const {
    write_file(path_ + "/map-" + learnt.shape + ".json",
               document({{"format", "radixrank-learnt-map"},
                         {"version", entry_version},
                         {"label", learnt.label},
                         {"saved_share", learnt.saved_share},
                         {"needed", learnt.is_needed},
                         {"seconds", learnt.seconds},
                         {"mpi_share", learnt.mpi_share},
                         {"partial", learnt.is_from_partial},
                         {"signature", learnt.signature.sums},
                         {"fingerprint", fingerprint_text(learnt.map)},
                         {"map", learnt.map.ranks_by_slot()}}));
    write_file(path_ + "/learnt.map", map_file_text(launch, learnt.map));
}

void Entry::store(const PastRun &run, const std::string &name) const {
    write_file(path_ + "/run-" + name + ".json",
               document({{"format", "radixrank-run"},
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
                         {"signature", run.signature.sums}}));
}

void Entry::tidy() {
    // Runs with a map must not push out those in the launcher's order that they are compared with.
    const auto runs = runs_by_file();
    std::array<int, 2> newer_of_its_kind = {};
    for (auto run = runs.rbegin(); run != runs.rend(); ++run)
        if (newer_of_its_kind[run->second.map.empty()]++ >= most_runs_of_a_kind)
            remove_tree(path_ + "/" + run->first);
    std::vector<std::string> maps;
    for (const auto &name : names_starting_with(path_, "")) {
        const std::string path = path_ + "/" + name;
        if (ends_in(name, ".tmp") && is_abandoned(path))
            remove_tree(path);
        else if (starts_with(name, "map-") && ends_in(name, ".json"))
            maps.push_back(path);
    }
    newest_first(maps);
    for (int i = most_maps; i < count_of(maps); i++)
        remove_tree(maps[i]);
    for (const auto &path : std::exchange(damaged_files, {}))
        remove_tree(path);
}

void limit_entries(const std::string &folder, const Entry &kept, int most_entries,
                   double most_bytes) {
    std::vector<std::string> paths;
    for (const Entry &entry : Entry::all_in(folder))
        if (entry.is_own() && entry.path() != kept.path())
            paths.push_back(entry.path());
    newest_first(paths);
    paths.insert(paths.begin(), kept.path());
    double bytes = 0;
    for (int i = 0; i < count_of(paths); i++) {
        for (const auto &name : names_starting_with(paths[i], ""))
            if (!starts_with(name, "run-")) // they are many and small
                bytes += static_cast<double>(status_of(paths[i] + "/" + name).st_size);
        if (i > 0 && (i >= most_entries || bytes > most_bytes))
            remove_tree(paths[i]);
    }
}

} // namespace radixrank
