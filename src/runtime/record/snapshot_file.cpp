#include "runtime/record/snapshot_file.hpp"

#include "core/base/bytes.hpp"
#include "core/base/checksum.hpp"
#include "core/base/file.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace radixrank {
namespace {

constexpr std::size_t longest_slot = 64 * mebibyte;

struct PartHead {
    static PartHead of(const std::string &part) {
        return {.length = part.size(), .checksum = Checksum().add(part).value()};
    }

    std::uint64_t length;
    std::uint64_t checksum;
};

std::size_t shortest_slot() { return ::sysconf(_SC_PAGESIZE); }

bool read_at(const Descriptor &file, void *bytes, std::size_t length, std::size_t offset) {
    return ::pread(file.fd(), bytes, length, static_cast<off_t>(offset)) ==
           static_cast<ssize_t>(length);
}

} // namespace

std::size_t SnapshotFile::offset_of(int rank, std::size_t slot_bytes) const {
    return ranks_ * (slot_bytes - shortest_slot()) + rank * slot_bytes;
}

bool SnapshotFile::write(int rank, const std::string &part) const {
    const std::string bytes = to_bytes(PartHead::of(part)) + part;
    std::size_t slot = shortest_slot();
    while (slot < bytes.size())
        slot *= 2;
    const Descriptor file(path_, O_WRONLY | O_NONBLOCK);
    return slot <= longest_slot && file.fd() >= 0 &&
           ::lseek(file.fd(), static_cast<off_t>(offset_of(rank, slot)), SEEK_SET) >= 0 &&
           file.write(bytes);
}

bool SnapshotFile::read_missing(std::vector<std::string> &parts, std::size_t most_bytes) const {
    const Descriptor file(path_, O_RDONLY); // NFS shows others' writes only to a new open
    std::size_t total = 0;
    for (int rank = 0; rank < count_of(parts); rank++) {
        for (std::size_t slot = shortest_slot(); parts[rank].empty(); slot *= 2) {
            PartHead head{};
            if (slot > longest_slot || !read_at(file, &head, sizeof head, offset_of(rank, slot)) ||
                head.length > slot)
                return false;
            if (total + head.length > most_bytes)
                throw std::length_error("the counts are too many for a snapshot");
            std::string part(head.length, '\0');
            if (read_at(file, part.data(), part.size(), offset_of(rank, slot) + sizeof head) &&
                PartHead::of(part).checksum == head.checksum)
                parts[rank] = std::move(part);
        }
        total += parts[rank].size();
    }
    return true;
}

} // namespace radixrank
