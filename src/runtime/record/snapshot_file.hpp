// How ranks hand their counts to rank 0 without MPI: through one file, in which each has pages of
// its own. Writes to separate pages need no lock, also on NFS.
#pragma once

#include <cstddef>

#include <string>
#include <vector>

namespace radixrank {

class SnapshotFile {
public:
    SnapshotFile(std::string path, int ranks) : path_(std::move(path)), ranks_(ranks) {}

    const std::string &path() const { return path_; }

    // False if it fails, as it does while nobody has made the file.
    bool write(int rank, const std::string &part) const;

    // Fills in the empty `parts` that have come, and says whether all have. Throws if together they
    // are longer than `most_bytes`.
    bool read_missing(std::vector<std::string> &parts, std::size_t most_bytes) const;

private:
    // The file is a series of tables with a slot for each rank, and each table's slots are twice as
    // long as the last one's. A part goes in the first that it fits; the rest stay holes.
    std::size_t offset_of(int rank, std::size_t slot_bytes) const;

    std::string path_;
    std::size_t ranks_;
};

} // namespace radixrank
