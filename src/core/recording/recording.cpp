#include "core/recording/recording.hpp"

#include "core/base/folder.hpp"
#include "core/base/own_file.hpp"
#include "core/matrix/monitoring.hpp"
#include "core/order/hierarchy.hpp"
#include "core/recording/channel_file.hpp"
#include "core/recording/phase_file.hpp"
#include "core/recording/recording_folder.hpp"
#include "core/recording/recording_matrices.hpp"
#include "core/timeline/phase_finder.hpp"

#include <filesystem>

namespace radixrank {
namespace {

namespace fs = std::filesystem;

const char *const index_name = recording_index_name;

Json whole(double value) { return static_cast<std::uint64_t>(value); }

Json to_json(const Communicator &communicator) {
    Json collectives = Json::array();
    for (const auto &use : communicator.collectives) {
        Json sizes = Json::array();
        for (const auto &size : use.sizes)
            sizes.push_back(
                {{"root", size.root}, {"calls", whole(size.calls)}, {"bytes", whole(size.bytes)}});
        collectives.push_back({{"name", use.name},
                               {"calls", whole(use.calls())},
                               {"bytes", whole(use.bytes())},
                               {"seconds", use.seconds},
                               {"phase", use.phase},
                               {"sizes", sizes}});
    }
    return {{"call", communicator.call},         {"size", communicator.members.size()},
            {"sequence", communicator.sequence}, {"modelled", communicator.modelled},
            {"members", communicator.members},   {"collectives", collectives}};
}

void require(bool sound, const std::string &part) {
    if (!sound)
        throw Error("its " + part + " make no sense.", record_again);
}

double amount(const Json &value) {
    const auto number = value.get<double>();
    require(number >= 0 && number < 1e24, "counts or times");
    return number;
}

Communicator communicator_from(const Json &item, int ranks, int phases) {
    Communicator result{.call = item.at("call"),
                        .sequence = item.at("sequence"),
                        .modelled = item.at("modelled"),
                        .members = item.at("members")};
    auto sorted = result.members;
    std::sort(sorted.begin(), sorted.end());
    require(!sorted.empty() && sorted.front() >= 0 && sorted.back() < ranks &&
                std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end(),
            "communicators' members");
    for (const auto &entry : item.at("collectives")) {
        CollectiveUse use{.name = entry.at("name"),
                          .seconds = amount(entry.at("seconds")),
                          .phase = entry.value("phase", 0)};
        require(use.phase >= 0 && use.phase < phases, "phases");
        for (const auto &size : entry.at("sizes")) {
            use.sizes.push_back({.root = size.at("root"),
                                 .calls = amount(size.at("calls")),
                                 .bytes = amount(size.at("bytes"))});
            const int root = use.sizes.back().root;
            require(!result.modelled || (root >= 0 && root < count_of(sorted)), "roots");
        }
        result.collectives.push_back(use);
    }
    return result;
}

RecordedJob job_from(const Json &root, int ranks) {
    std::vector<Level> levels;
    for (const auto &name : root.at("levels"))
        levels.push_back({.count = 1, .name = or_empty(name), .aliases = {or_empty(name)}});
    const auto shared = root.at("shared_levels").get<std::vector<int>>();
    const auto in_range = [&](int level) { return level >= 0 && level < count_of(levels); };
    require(count_of(levels) <= Hierarchy::most_levels && count_of(shared) == ranks &&
                std::all_of(shared.begin(), shared.end(), in_range) &&
                count_of(root.at("launcher_ranks")) == ranks,
            "slots");
    const Placement launch{Layout::from_breaks(levels, shared),
                           Map(root.at("launcher_ranks").get<std::vector<int>>())};
    const JobIdentity identity{.program = root.at("program")};
    return {.launch = launch,
            .order = root.at("order"),
            .identity = identity,
            .mpi = root.at("mpi"),
            .seconds = amount(root.at("seconds")),
            .mpi_seconds = amount(root.at("mpi_seconds")),
            .least_mpi_seconds = amount(root.at("mpi_seconds"))};
}

std::vector<double> amounts_by_rank(const Json &list, int ranks) {
    require(list.is_array() && count_of(list) == ranks, "figures for each rank");
    std::vector<double> amounts;
    for (const auto &value : list)
        amounts.push_back(amount(value));
    return amounts;
}

Json whole_list(const std::vector<double> &values) {
    Json list = Json::array();
    for (const double value : values)
        list.push_back(whole(value));
    return list;
}

// A recording of version 1 has one phase, and none of these.
void read_fields_of_version_2(const Json &root, Recording &recording, RecordedJob &job) {
    const int ranks = recording.ranks();
    const int phases = root.at("phases");
    recording.main_phase = root.at("main_phase");
    require(phases <= most_phases && recording.main_phase >= 0 && recording.main_phase < phases,
            "phases");
    recording.phase_traffic.assign(phases, {.ranks = ranks, .flows = {}});
    recording.usage = {.computing_seconds = amounts_by_rank(root.at("computing_seconds"), ranks),
                       .peak_memory = amounts_by_rank(root.at("peak_memory"), ranks),
                       .file_bytes = amounts_by_rank(root.at("file_bytes"), ranks)};
    job.mpi_io_bytes = amount(root.at("mpi_io_bytes"));
    job.identity.command = root.at("command").get<std::vector<std::string>>();
    job.identity.script = or_empty(root.value("script", Json()));
    job.identity.date = or_empty(root.value("date", Json()));
    job.identity.job_id = or_empty(root.value("job_id", Json()));
    job.mpi_library = or_empty(root.value("mpi_library", Json()));
    job.is_partial = root.value("partial", false);
    if (const Json ties = root.value("ties", Json()); !ties.is_null())
        job.ties = ties.get<Words>();
    job.is_sampled = root.value("sampled", false);
    job.launch_line = or_empty(root.at("launch_line"));

    const auto &computing = recording.usage.computing_seconds;
    const double rest_of_busiest =
        job.seconds - *std::max_element(computing.begin(), computing.end());
    job.least_mpi_seconds =
        amount(root.value("least_mpi_seconds", std::clamp(rest_of_busiest, 0.0, job.mpi_seconds)));
    if (const Json placed = root.value("placed_ranks", Json()); !placed.is_null()) {
        require(count_of(placed) == ranks, "slots");
        job.placed = Map(placed.get<std::vector<int>>());
    }
    job.programs = root.value("programs", std::vector<int>());
    const auto is_program = [&](int number) { return number >= 0 && number < ranks; };
    require(job.programs.empty() ||
                (count_of(job.programs) == ranks &&
                 std::all_of(job.programs.begin(), job.programs.end(), is_program)),
            "programs");
    job.binding_faults = binding_faults_from_json(root.value("binding_faults", Json::array()));
}

std::string checked_text(const std::string &path, const std::string &checksum) {
    std::string text = read_text_file(path, 512 * mebibyte);
    check_checksum(path, checksum_of(text), checksum);
    return text;
}

// Where a reading has looked for the files.
struct FilesRead {
    std::string subfolder;
    std::string folder;
};

Recording read_folder_once(const std::string &folder, std::optional<int> wanted, FilesRead &files) {
    const std::string index = folder + "/" + index_name;
    std::error_code ignored;
    if (!fs::exists(index, ignored))
        throw Error("there is no recording in " + quote(folder) + ": it has no " + index_name + ".",
                    "A run with RADIXRANK_RECORD=FOLDER writes one at MPI_Finalize, and a partial "
                    "one after 10 s.");
    Recording recording;
    Checksums checksums;
    visit_json_file(
        index, "radixrank-recording", Recording::version, record_again, [&](const Json &root) {
            const int ranks = root.at("ranks");
            require(ranks > 0, "ranks");
            if (wanted && ranks != *wanted)
                throw Error(
                    "the recording is of " + counted(ranks, "rank") + ", but there are " +
                        std::to_string(*wanted) + " here.",
                    "Record a run of this size: a program's traffic changes with its size.");
            recording.traffic.ranks = ranks;
            RecordedJob job = job_from(root, ranks);
            if (root.at("version") >= 2) {
                read_fields_of_version_2(root, recording, job);
                checksums[phase_file_name] = root.at("checksums").at(phase_file_name);
                if (root.at("checksums").contains(channel_file_name))
                    checksums[channel_file_name] = root.at("checksums").at(channel_file_name);
            }
            recording.job = std::move(job);
            const int phases = std::max(count_of(recording.phase_traffic), 1);
            for (const auto &item : root.at("communicators"))
                recording.communicators.push_back(communicator_from(item, ranks, phases));
            for (const auto &name : matrix_file_names())
                checksums[name] = root.at("checksums").at(name);
            recording.checksum = checksum_of(compact(root));
            files.subfolder = root.value("subfolder", "");
        });
    files.folder = folder_of_files(folder, files.subfolder);
    read_matrices(files.folder, checksums, recording);
    if (recording.job && recording.job->is_sampled)
        recording.traffic.estimated = recording.collective_traffic.estimated = true;
    if (const std::string path = files.folder + "/" + phase_file_name;
        checksums.count(phase_file_name) > 0)
        read_phase_flows(checked_text(path, checksums.at(phase_file_name)), path,
                         recording.phase_traffic);
    if (const std::string path = files.folder + "/" + channel_file_name;
        checksums.count(channel_file_name) > 0)
        recording.channels =
            read_channels(checked_text(path, checksums.at(channel_file_name)), path, recording);
    return recording;
}

// Another job may replace the recording while it is read.
Recording read_folder(const std::string &folder, std::optional<int> wanted) {
    for (int tries_left = 20;; tries_left--) {
        FilesRead files;
        try {
            return read_folder_once(folder, wanted, files);
        } catch (const Error &) {
            const auto head = files.folder.empty() ? std::nullopt : RecordingHead::in(folder);
            if (tries_left == 0 || !head ||
                (head->subfolder == files.subfolder && files.folder == folder))
                throw;
        }
    }
}

void write_files(const std::string &folder, const std::string &subfolder,
                 const Recording &recording, const RecordedJob &job) {
    Checksums checksums = write_matrices(folder, recording);
    const auto write_table = [&](const char *name, const TextWriter &writer) {
        checksums[name] = write_with_checksum(folder + "/" + name, writer);
    };
    write_table(phase_file_name,
                [&](const TextSink &sink) { sink(phase_file_text(recording.phase_traffic)); });
    write_table(channel_file_name,
                [&](const TextSink &sink) { write_channels(recording.channels, sink); });
    Json names = Json::array();
    for (const auto &level : job.launch.layout.levels())
        names.push_back(or_null(level.name));
    Json communicators = Json::array();
    for (const auto &communicator : recording.communicators)
        communicators.push_back(to_json(communicator));
    write_file(folder + "/" + index_name,
               document({{"format", "radixrank-recording"},
                         {"version", Recording::version},
                         {"ranks", recording.ranks()},
                         {"partial", job.is_partial},
                         {"program", job.identity.program},
                         {"script", or_null(job.identity.script)},
                         {"command", job.identity.command},
                         {"date", or_null(job.identity.date)},
                         {"job_id", or_null(job.identity.job_id)},
                         {"launch_line", or_null(job.launch_line)},
                         {"ties", job.ties ? Json(*job.ties) : Json()},
                         {"sampled", job.is_sampled},
                         {"mpi", job.mpi},
                         {"mpi_library", or_null(job.mpi_library)},
                         {"order", job.order},
                         {"seconds", job.seconds},
                         {"mpi_seconds", job.mpi_seconds},
                         {"least_mpi_seconds", job.least_mpi_seconds},
                         {"mpi_io_bytes", whole(job.mpi_io_bytes)},
                         {"phases", std::max(count_of(recording.phase_traffic), 1)},
                         {"main_phase", recording.main_phase},
                         {"computing_seconds", recording.usage.computing_seconds},
                         {"peak_memory", whole_list(recording.usage.peak_memory)},
                         {"file_bytes", whole_list(recording.usage.file_bytes)},
                         {"hierarchy", counts_of(job.launch.layout.levels())},
                         {"levels", names},
                         {"shared_levels", job.launch.layout.breaks()},
                         {"launcher_ranks", job.launch.map.ranks_by_slot()},
                         {"placed_ranks", job.placed ? Json(job.placed->ranks_by_slot()) : Json()},
                         {"programs", job.programs},
                         {"binding_faults", binding_faults_to_json(job.binding_faults)},
                         {"subfolder", subfolder},
                         {"checksums", checksums},
                         {"communicators", communicators}}));
}

template <class Items, class Get>
double sum_of(const Items &items, Get get) {
    double sum = 0;
    for (const auto &item : items)
        sum += std::invoke(get, item);
    return sum;
}

} // namespace

double CollectiveUse::calls() const { return sum_of(sizes, &SizeClass::calls); }

double CollectiveUse::bytes() const { return sum_of(sizes, &SizeClass::bytes); }

double Communicator::bytes() const { return sum_of(collectives, &CollectiveUse::bytes); }

double Communicator::seconds() const { return sum_of(collectives, &CollectiveUse::seconds); }

void check_recording_folder(const std::string &folder) {
    make_folder(folder);
    tidy_recording_folder(folder);
    const std::string probe = folder + "/" + std::string(scratch_prefix) + unique_name();
    write_file(probe, "\n");
    remove_plain_file(probe.c_str());
}

void write_recording(const std::string &folder, const Recording &recording,
                     const RecordedJob &job) {
    const auto write = [&](const std::string &path, const std::string &name) {
        write_files(path, name, recording, job);
    };
    const auto may_replace = [&] {
        const auto head = job.is_partial ? RecordingHead::in(folder) : std::nullopt;
        return !head || head->is_partial;
    };
    if (!may_replace() || !replace_recording(folder, write, may_replace))
        replace_recording(folder + "/partial", write, [] { return true; });
    else
        remove_partial_recording(folder);
}

Recording read_recording(const std::string &path, std::optional<int> ranks) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored) &&
        (fs::exists(path + "/" + index_name, ignored) || monitoring_files(path).empty()))
        return read_folder(path, ranks);
    if (const fs::path file(path); file.filename() == index_name)
        return read_folder(file.has_parent_path() ? file.parent_path().string() : ".", ranks);
    return recording_of_matrix(path, ranks);
}

} // namespace radixrank
