#include "runtime/mpi/exchange.hpp"

#include "core/base/text.hpp"

#include <climits>
#include <stdexcept>

namespace radixrank {
std::string pack(const std::vector<std::string> &fields) {
    std::string record;
    for (const auto &field : fields)
        record += field + '\0';
    return record;
}

std::vector<std::string> unpack(const std::string &record) {
    std::vector<std::string> fields;
    for (std::size_t start = 0; start < record.size(); start += fields.back().size() + 1)
        fields.emplace_back(record.c_str() + start);
    return fields;
}

Exchange::Exchange(MPI_Comm comm) : comm_(comm), rank_(rank_in(comm)), size_(size_of(comm)) {}

std::vector<std::string> Exchange::gather(const std::string &record) const {
    const int length = count_of(record);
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
    check(RR_MPI(Gatherv)(record.data(), length, MPI_BYTE, all.data(), lengths.data(),
                          starts.data(), MPI_BYTE, 0, comm_));
    std::vector<std::string> records;
    for (std::size_t i = 0; i < lengths.size(); i++)
        records.push_back(all.substr(starts[i], lengths[i]));
    return records;
}

std::string Exchange::broadcast(std::string record) const {
    int length = count_of(record);
    check(RR_MPI(Bcast)(&length, 1, MPI_INT, 0, comm_));
    record.resize(length);
    check(RR_MPI(Bcast)(record.data(), length, MPI_BYTE, 0, comm_));
    return record;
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
