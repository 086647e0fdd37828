#include "core/recording/recording_matrices.hpp"

#include "core/matrix/matrix_file.hpp"
#include "core/matrix/matrix_market.hpp"

#include <climits>

namespace radixrank {
namespace {

struct MatrixFile {
    const char *name = nullptr;
    const char *comment = nullptr;
};

struct TrafficFiles {
    Traffic Recording::*traffic;
    MatrixFile bytes;
    MatrixFile messages = {}; // if they are counted
};

constexpr TrafficFiles traffic_files[] = {
    {&Recording::traffic,
     {"traffic.mtx", "point-to-point and one-sided bytes"},
     {"messages.mtx", "point-to-point and one-sided messages"}},
    {&Recording::collective_traffic,
     {"collective-traffic.mtx", "bytes of collectives with a count for each peer"},
     {"collective-messages.mtx", "blocks of collectives with a count for each peer"}},
    {&Recording::gpu_traffic, {"gpu.mtx", "bytes sent from device memory"}}};

// One file's entries. A wrong checksum is the likelier cause of any fault, so it is told first.
class CheckedMatrix {
public:
    CheckedMatrix(const std::string &folder, const char *name, const Checksums &checksums,
                  int ranks)
        : lines_(folder + "/" + name, SIZE_MAX), checksum_(checksums.at(name)),
          reader_(checked([&] { return MarketReader(lines_, ranks); })) {}

    std::optional<Flow> next() {
        auto flow = checked([&] { return reader_.next(); });
        if (!flow)
            check();
        return flow;
    }

private:
    template <class Work>
    std::invoke_result_t<Work> checked(Work work) {
        try {
            return work();
        } catch (const Error &) {
            check();
            throw;
        }
    }

    void check() { check_checksum(lines_.file().path(), lines_.checksum(), checksum_); }

    LineReader lines_;
    std::string checksum_;
    MarketReader reader_;
};

// Both files list their pairs in order. They are read side by side, so that thinning keeps or drops
// a pair's bytes and messages together.
Traffic read_traffic(const std::string &folder, const TrafficFiles &files,
                     const Checksums &checksums, int ranks, std::size_t most_flows) {
    CheckedMatrix bytes_file(folder, files.bytes.name, checksums, ranks);
    std::optional<CheckedMatrix> messages_file;
    if (files.messages.name)
        messages_file.emplace(folder, files.messages.name, checksums, ranks);
    const auto next_messages = [&] { return messages_file ? messages_file->next() : std::nullopt; };
    const auto pair_of = [](const std::optional<Flow> &entry) {
        return entry ? std::pair(entry->from, entry->to) : std::pair(INT_MAX, 0);
    };
    FlowCollector flows(most_flows);
    auto bytes = bytes_file.next();
    auto messages = next_messages();
    while (bytes || messages) {
        const auto pair = std::min(pair_of(bytes), pair_of(messages));
        Flow flow{.from = pair.first, .to = pair.second};
        if (bytes && pair_of(bytes) == pair) {
            flow.bytes = bytes->bytes;
            bytes = bytes_file.next();
        }
        if (messages && pair_of(messages) == pair) {
            flow.messages = messages->bytes;
            messages = next_messages();
        }
        flows.add(flow);
    }
    Traffic traffic = flows.finish(ranks);
    traffic.merge();
    return traffic;
}

std::string comment_of(const MatrixFile &file) {
    return std::string(file.comment) + ", sender by receiver";
}

// Returns its checksum.
std::string write_matrix(const std::string &folder, const MatrixFile &file, const Traffic &traffic,
                         double Flow::*field) {
    return write_with_checksum(folder + "/" + file.name, [&](const TextSink &sink) {
        write_matrix_market(traffic, field, comment_of(file), sink);
    });
}

} // namespace

std::string checksum_of(std::string_view text) { return Checksum().add(text).decimal(); }

std::string write_with_checksum(const std::string &path, const TextWriter &writer) {
    Checksum checksum;
    write_file(path, [&](const TextSink &sink) {
        writer([&](std::string_view piece) {
            checksum.add(piece);
            sink(piece);
        });
    });
    return checksum.decimal();
}

void check_checksum(const std::string &path, const std::string &found, const std::string &stated) {
    if (found != stated)
        throw Error(printable(path) + ": the file is cut short, changed, or of another recording.",
                    record_again);
}

std::vector<std::string> matrix_file_names() {
    std::vector<std::string> names;
    for (const auto &files : traffic_files)
        for (const MatrixFile &file : {files.bytes, files.messages})
            if (file.name)
                names.emplace_back(file.name);
    return names;
}

std::string start_of_matrix_file(const std::string &name) {
    for (const auto &files : traffic_files)
        for (const MatrixFile &file : {files.bytes, files.messages})
            if (file.name && name == file.name)
                return matrix_market_head(comment_of(file));
    return "";
}

Checksums write_matrices(const std::string &folder, const Recording &recording) {
    Checksums checksums;
    for (const auto &[member, bytes, messages] : traffic_files) {
        const Traffic &traffic = recording.*member;
        checksums[bytes.name] = write_matrix(folder, bytes, traffic, &Flow::bytes);
        if (messages.name)
            checksums[messages.name] = write_matrix(folder, messages, traffic, &Flow::messages);
    }
    return checksums;
}

void read_matrices(const std::string &folder, const Checksums &checksums, Recording &recording,
                   std::size_t most_flows) {
    const int ranks = recording.ranks();
    for (const auto &files : traffic_files)
        recording.*files.traffic = read_traffic(folder, files, checksums, ranks, most_flows);
}

Recording recording_of_matrix(const std::string &path, std::optional<int> ranks) {
    Matrix matrix = read_matrix(path, ranks);
    Recording recording;
    recording.matrix = matrix.summary();
    recording.traffic = std::move(matrix.traffic);
    recording.collective_traffic.ranks = recording.gpu_traffic.ranks = recording.ranks();
    recording.checksum = matrix.checksum;
    return recording;
}

} // namespace radixrank
