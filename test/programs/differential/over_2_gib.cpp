// Broadcasts whose size in bytes does not fit an int.
#include "forms.hpp"

#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr std::size_t piece_bytes = 4 << 20;
constexpr std::size_t piece_ints = piece_bytes / sizeof(int);
constexpr std::size_t pieces = 513;

// To save memory, all pieces but the last map the same pages. The last is the one beyond 2 GiB.
int *map_pieces() {
    constexpr int access = PROT_READ | PROT_WRITE;
    void *start = mmap(nullptr, pieces * piece_bytes, access,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    const int file = memfd_create("piece", 0);
    EXPECT(start != MAP_FAILED && file >= 0 && ftruncate(file, piece_bytes) == 0);
    for (std::size_t i = 0; i + 1 < pieces; i++)
        EXPECT(mmap(static_cast<char *>(start) + i * piece_bytes, piece_bytes, access,
                    MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED);
    close(file);
    return static_cast<int *>(start);
}

} // namespace

void bcast_over_2_gib(Step &step) {
    int *first = map_pieces();
    int *last = first + (pieces - 1) * piece_ints;
    const auto try_bcast = [&](const std::function<int(int root)> &call) {
        const int root = step.shared.below(step.size);
        std::fill_n(first, piece_ints, step.rank);
        std::fill_n(last, piece_ints, -step.rank - 1);
        observe("Bcast", step.comm, [&] { return call(root); });
        const bool arrived = std::count(first, first + piece_ints, root) == piece_ints &&
                             std::count(last, last + piece_ints, -root - 1) == piece_ints;
        note("%s data", arrived ? "right" : "WRONG");
    };
    try_bcast(
        [&](int root) { return MPI_Bcast(first, pieces * piece_ints, MPI_INT, root, step.comm); });
#if MPI_VERSION >= 4
    try_bcast([&](int root) {
        return MPI_Bcast_c(first, pieces * piece_bytes, MPI_BYTE, root, step.comm);
    });
#endif
    munmap(first, pieces * piece_bytes);
}
