#include "runtime/mpi/exchange.hpp"

#include "core/base/text.hpp"

#include <climits>
#include <stdexcept>

namespace radixrank {

Exchange::Exchange(MPI_Comm comm) : comm_(comm), rank_(rank_in(comm)), size_(size_of(comm)) {}

std::vector<std::string> Exchange::gather(const std::string &bytes) const {
    const int length = count_of(bytes);
    std::vector<int> lengths(rank_ == 0 ? size_ : 0);
    check(RR_MPI(Gather)(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, comm_));
    std::vector<int> starts;
    int total = 0;
    for (const int each : lengths) {
        if (each > INT_MAX - total)
            throw std::length_error("the ranks' descriptions exceed 2 GiB");
        starts.push_back(total);
        total += each;
    }
    std::string all(total, '\0');
    check(RR_MPI(Gatherv)(bytes.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(),
                          MPI_BYTE, 0, comm_));
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < lengths.size(); i++)
        parts.push_back(all.substr(starts[i], lengths[i]));
    return parts;
}

std::string Exchange::broadcast(std::string bytes) const {
    int length = count_of(bytes);
    check(RR_MPI(Bcast)(&length, 1, MPI_INT, 0, comm_));
    bytes.resize(length);
    check(RR_MPI(Bcast)(bytes.data(), length, MPI_BYTE, 0, comm_));
    return bytes;
}

void Exchange::scatter_bytes(const void *all, void *mine, int bytes) const {
    check(RR_MPI(Scatter)(all, bytes, MPI_BYTE, mine, bytes, MPI_BYTE, 0, comm_));
}

MPI_Comm Exchange::split(int colour, int key) const {
    MPI_Comm part = MPI_COMM_NULL;
    check(RR_MPI(Comm_split)(comm_, colour, key, &part));
    return part;
}

} // namespace radixrank
