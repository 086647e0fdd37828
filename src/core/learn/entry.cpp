#include "core/learn/entry.hpp"

#include "core/base/checksum.hpp"
#include "core/base/folder.hpp"
#include "core/base/own_file.hpp"
#include "core/learn/run_file.hpp"
#include "core/order/map_file.hpp"
#include "core/recording/recording_folder.hpp"

#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

constexpr int entry_version = 2;
constexpr int most_maps = 16;
const char *const description_name = "job.json";

std::string advice_name(const std::string &shape) { return "map-" + shape + ".json"; }

// Of a JSON file in an entry, by its name; empty if none of ours has that.
std::string format_of(std::string_view name) {
    const auto parts = split(name, "-.");
    if (name == description_name)
        return "radixrank-job";
    const bool is_advice =
        parts.size() == 3 && parts[0] == "map" && all_digits(parts[1]) && parts[2] == "json";
    return is_advice ? "radixrank-learnt-map" : "";
}

bool is_map_file(const std::string &name) { return name == "learnt.map" || name == "used.map"; }

bool has_own_name(const std::string &name) { return is_map_file(name) || !format_of(name).empty(); }

// Our maps leave rank 0 in slot 0.
FileMark mark_of(const std::string &name) {
    return is_map_file(name) ? FileMark{.start = "0,"}
                             : FileMark::of_json(format_of(name), entry_version);
}

// Version 1 has the share of the transfer that it saves, and the run's share in MPI.
Saving saving_in(const Json &root) {
    if (root.contains("saved_share")) {
        const double saved = figure_in(root, "saved_share", 1) * figure_in(root, "mpi_share", 1);
        return {.expected = saved, .low = 0, .high = saved};
    }
    const auto [expected, low, high] = root.at("saving").get<std::array<double, 3>>();
    return {.expected = expected, .low = low, .high = high};
}

AdvisedMap advised_map_in(const Json &root, int ranks) {
    AdvisedMap advised{.map = Map(root.at("map").get<std::vector<int>>()),
                       .label = printable(root.at("label").get<std::string>()),
                       .recipe = printable(or_empty(root.value("recipe", Json()))),
                       .saving = saving_in(root)};
    if (advised.map.size() != ranks || root.at("fingerprint") != advised.fingerprint())
        throw Error("map makes no sense.", "");
    return advised;
}

Json advised_map_to_json(const AdvisedMap &advised) {
    const Saving &saving = advised.saving;
    return {{"label", advised.label},
            {"recipe", or_null(advised.recipe)},
            {"saving", {saving.expected, saving.low, saving.high}},
            {"fingerprint", advised.fingerprint()},
            {"map", advised.map.ranks_by_slot()}};
}

void read_facts_of_recording(const Json &root, Entry::Description &description) {
    description.signature = signature_in(root);
    description.seconds = figure_in(root, "seconds", 1e9);
    description.is_partial = root.at("partial");
}

double bytes_in(const std::string &path) {
    std::error_code failed;
    const auto bytes = std::filesystem::file_size(path, failed);
    return failed ? 0 : static_cast<double>(bytes);
}

} // namespace

Entry Entry::named(const std::string &folder, const JobIdentity &identity, int ranks,
                   const std::string &key) {
    std::string name = identity.name().substr(0, 40);
    std::replace_if(name.begin(), name.end(), [](char c) { return !is_alphanumeric(c); }, '_');
    return Entry(folder + "/" + name + "-" + std::to_string(ranks) + "-" +
                 Checksum().add(key).decimal());
}

Entry Entry::of_version_1(const std::string &folder, const JobIdentity &identity, int ranks) {
    Json key = {::getuid(), identity.script.empty() ? identity.executable : identity.script};
    for (std::size_t i = 1; i < identity.command.size(); i++)
        key.push_back(Checksum().add(identity.command[i]).decimal());
    return named(folder, identity, ranks, compact(key));
}

std::vector<Entry> Entry::all_in(const std::string &folder) {
    std::vector<Entry> entries;
    for (const auto &name : names_starting_with(folder, "")) {
        const auto parts = split(name, "-");
        const Entry entry(folder + "/" + name);
        if (parts.size() == 3 && all_digits(parts[1]) && all_digits(parts[2]) &&
            is_real_folder(entry.path()) && entry.is_described())
            entries.push_back(entry);
    }
    return entries;
}

std::string Entry::name() const { return path_.substr(path_.rfind('/') + 1); }

bool Entry::is_described() const {
    try {
        const Origin origin = origin_of(path_ + "/" + description_name, mark_of(description_name));
        return origin == Origin::ours || origin == Origin::later_release;
    } catch (const Error &) {
        return true;
    }
}

void Entry::read_file(const std::string &name, const std::function<void(const Json &)> &read) {
    const std::string path = path_ + "/" + name;
    if (visit_own_json(path, format_of(name), entry_version, read) == FileState::damaged &&
        !contains(damaged_files, path))
        damaged_files.push_back(path);
}

void Entry::write_own(const std::string &name, const std::string &text) const {
    require_replaceable(path_ + "/" + name, mark_of(name));
    write_file(path_ + "/" + name, text);
}

bool Entry::remove_file(const std::string &name) const {
    return remove_if_ours(path_ + "/" + name, mark_of(name));
}

std::optional<Entry::Description> Entry::description() {
    std::optional<Description> found;
    read_file(description_name, [&](const Json &root) {
        const JobIdentity identity{.program = root.at("program"),
                                   .script = or_empty(root.at("script")),
                                   .command = root.at("command")};
        Description read{.identity = identity,
                         .ranks = static_cast<int>(figure_in(root, "ranks", most_slots))};
        if (root.at("version") != 1) {
            read.identity.folder = root.at("folder");
            read.identity.date = root.at("date");
            read.history = root.at("history");
            if (read.history.empty() || read.history.find('/') != std::string::npos)
                throw Error("history makes no sense.", "");
            read_facts_of_recording(root, read);
        }
        found = read;
    });
    return found;
}

void Entry::add_recording_of_version_1(const std::string &shape, Description &description) {
    read_file(advice_name(shape), [&](const Json &root) {
        if (root.contains("signature"))
            read_facts_of_recording(root, description);
    });
}

void Entry::describe(const Description &description) const {
    const JobIdentity &identity = description.identity;
    write_own(description_name, document({{"format", "radixrank-job"},
                                          {"version", entry_version},
                                          {"program", identity.program},
                                          {"script", or_null(identity.script)},
                                          {"command", identity.command},
                                          {"ranks", description.ranks},
                                          {"folder", identity.folder},
                                          {"date", identity.date},
                                          {"history", description.history},
                                          {"seconds", description.seconds},
                                          {"partial", description.is_partial},
                                          {"message_size", description.signature.message_size},
                                          {"signature", description.signature.sums}}));
}

std::optional<LearntAdvice> Entry::advice(const std::string &shape, int ranks) {
    std::optional<LearntAdvice> found;
    read_file(advice_name(shape), [&](const Json &root) {
        found = {.best = advised_map_in(root, ranks),
                 .runner_up = root.contains("runner_up")
                                  ? std::optional(advised_map_in(root.at("runner_up"), ranks))
                                  : std::nullopt,
                 .is_needed = root.at("needed"),
                 .seconds = figure_in(root, "seconds", 1e9)};
    });
    return found;
}

void Entry::store(const std::string &shape, const LearntAdvice &advice) const {
    Json root = {{"format", "radixrank-learnt-map"},
                 {"version", entry_version},
                 {"needed", advice.is_needed},
                 {"seconds", advice.seconds}};
    root.update(advised_map_to_json(advice.best));
    if (advice.runner_up)
        root["runner_up"] = advised_map_to_json(*advice.runner_up);
    write_own(advice_name(shape), document(root));
}

void Entry::store_map_file(const std::string &name, const Map &map, const Placement &launch) const {
    write_own(name, map_file_text(launch, map));
}

void Entry::note_learnt_map_as_used() const {
    if (const std::string text = read_system_file(path_ + "/learnt.map"); !text.empty())
        write_own("used.map", text);
}

void Entry::tidy() {
    ::utimensat(AT_FDCWD, path_.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
    Words maps;
    for (const auto &name : names_starting_with(path_, "map-"))
        if (has_own_name(name))
            maps.push_back(path_ + "/" + name);
    sort_newest_first(maps);
    maps.erase(maps.begin(), maps.begin() + std::min(count_of(maps), most_maps));
    for (const Words &paths : {maps, std::exchange(damaged_files, {})})
        for (const std::string &path : paths)
            remove_file(path.substr(path_.size() + 1));
    tidy_recording_folder(path_);
}

double Entry::bytes() const {
    double sum = 0;
    for (const auto &name : names_starting_with(path_, "map-"))
        sum += has_own_name(name) ? bytes_in(path_ + "/" + name) : 0;
    for (const auto &name : recording_file_names())
        for (const char *folder : {"/", "/partial/"})
            sum += bytes_in(path_ + folder + name);
    return sum;
}

// The description goes last, since it is what shows the rest to be an entry.
bool Entry::remove() const {
    try {
        if (origin_of(path_ + "/" + description_name, mark_of(description_name)) != Origin::ours)
            return false;
        const Words names = all_names_in(path_);
        for (const auto &name : names)
            if (has_own_name(name) &&
                origin_of(path_ + "/" + name, mark_of(name)) == Origin::later_release)
                return false;
        remove_recording(path_);
        for (const auto &name : names)
            if (has_own_name(name) && name != description_name)
                remove_file(name);
    } catch (const Error &) {
        return false; // another time
    }
    remove_file(description_name);
    ::rmdir(path_.c_str());
    return true;
}

} // namespace radixrank
