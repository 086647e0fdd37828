#include "core/traffic/recording_matrices.hpp"

#include "core/traffic/matrix_file.hpp"

namespace radixrank {
namespace {

struct MatrixFile {
    const char *name;
    Traffic Recording::*traffic;
    double Flow::*field;
    const char *comment;
};

constexpr MatrixFile matrix_files[] = {
    {"traffic.mtx", &Recording::traffic, &Flow::bytes, "point-to-point and one-sided bytes"},
    {"messages.mtx", &Recording::traffic, &Flow::messages, "point-to-point and one-sided messages"},
    {"collective-traffic.mtx", &Recording::collective_traffic, &Flow::bytes,
     "bytes of collectives with a count for each peer"},
    {"collective-messages.mtx", &Recording::collective_traffic, &Flow::messages,
     "blocks of collectives with a count for each peer"},
    {"gpu.mtx", &Recording::gpu_traffic, &Flow::bytes, "bytes sent from device memory"}};

void load_matrix(Recording &recording, const MatrixFile &file, const std::string &path,
                 const std::string &checksum) {
    const std::string text = read_matrix_text(path);
    if (checksum_of(text) != checksum)
        throw Error(printable(path) + ": the file is cut short, changed, or of another recording.",
                    record_again);
    Traffic &traffic = recording.*file.traffic;
    Traffic loaded = parse_matrix(text, path, traffic.ranks);
    for (Flow &flow : loaded.flows)
        flow.*file.field = std::exchange(flow.bytes, 0);
    traffic.add(loaded);
    traffic.flows.shrink_to_fit();
}

} // namespace

// FNV-1a, in decimal.
std::string checksum_of(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : text)
        hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return std::to_string(hash);
}

std::vector<std::string> matrix_file_names() {
    std::vector<std::string> names;
    for (const auto &file : matrix_files)
        names.emplace_back(file.name);
    return names;
}

Checksums write_matrices(const std::string &folder, const Recording &recording,
                         StagedFiles &files) {
    Checksums checksums;
    for (const auto &file : matrix_files) {
        const std::string text = matrix_text(recording.*file.traffic, file.field,
                                             std::string(file.comment) + ", sender by receiver");
        checksums[file.name] = checksum_of(text);
        files.write(folder + "/" + file.name, text);
    }
    return checksums;
}

void read_matrices(const std::string &folder, const Checksums &checksums, Recording &recording) {
    recording.collective_traffic.ranks = recording.gpu_traffic.ranks = recording.ranks();
    for (const auto &file : matrix_files)
        load_matrix(recording, file, folder + "/" + file.name, checksums.at(file.name));
}

Recording recording_of_matrix(const std::string &path, std::optional<int> ranks) {
    const std::string text = read_matrix_text(path);
    Recording recording;
    recording.traffic = parse_matrix(text, path, ranks);
    recording.collective_traffic.ranks = recording.gpu_traffic.ranks = recording.ranks();
    recording.checksum = checksum_of(text);
    return recording;
}

} // namespace radixrank
