#include "runtime/mpi/exchange.hpp"

#include <climits>
#include <cstdio>
#include <stdexcept>

namespace radixrank {

Exchange::Exchange(MPI_Comm comm) : comm_(comm), rank_(rank_in(comm)), size_(size_of(comm)) {}

std::int64_t Exchange::count_votes(const Vote &mine, const char *cause) const {
    Vote all{};
    if (RR_MPI(Allreduce)(&mine, &all, 3, MPI_INT64_T, MPI_MAX, comm_) != MPI_SUCCESS)
        all = {.failure = INT64_MAX, .error_class = MPI_ERR_OTHER, .value = 0};
    if (all.failure == 0)
        return all.value;
    AgreedFailure agreed;
    agreed.exchange = this;
    agreed.error_class = static_cast<int>(all.error_class);
    agreed.is_reporter = mine.failure == all.failure;
    std::snprintf(agreed.cause.data(), agreed.cause.size(), "%s", cause);
    throw agreed;
}

std::int64_t Exchange::greatest(std::int64_t value) const {
    return count_votes({.failure = 0, .error_class = 0, .value = value}, "");
}

// A failure that a part of the members have agreed on is news to the rest.
void Exchange::tell_others(const std::exception &failure) const {
    const auto *agreed = dynamic_cast<const AgreedFailure *>(&failure);
    if (agreed && agreed->exchange == this)
        throw *agreed;
    count_votes({.failure = is_ours_to_report(failure) ? std::int64_t{size_} - rank_ + 1 : 1,
                 .error_class = error_class_of(failure),
                 .value = 0},
                cause_of(failure));
}

std::vector<std::string> Exchange::gather(const std::string &bytes) const {
    constexpr const char *too_long = "the ranks have more than 2 GiB to tell rank 0.";
    if (bytes.size() > INT_MAX)
        throw std::length_error(too_long);
    const int length = static_cast<int>(bytes.size());
    std::vector<int> lengths(rank_ == 0 ? size_ : 0);
    checkpoint();
    check(RR_MPI(Gather)(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, comm_));
    std::vector<int> starts;
    int total = 0;
    for (const int each : lengths) {
        if (each > INT_MAX - total)
            throw std::length_error(too_long);
        starts.push_back(total);
        total += each;
    }
    std::string all(total, '\0');
    checkpoint();
    check(RR_MPI(Gatherv)(bytes.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(),
                          MPI_BYTE, 0, comm_));
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < lengths.size(); i++)
        parts.push_back(all.substr(starts[i], lengths[i]));
    return parts;
}

void Exchange::gather_in_turn(const std::string &bytes,
                              const std::function<void(std::string_view)> &take) const {
    const std::int64_t longest = greatest(static_cast<std::int64_t>(bytes.size()));
    const std::uint64_t length = bytes.size();
    std::vector<std::uint64_t> lengths(rank_ == 0 ? size_ : 0);
    std::string part(rank_ == 0 ? longest : 0, '\0');
    if (rank_ == 0)
        take(bytes);
    checkpoint();
    check(RR_MPI(Gather)(&length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, 0, comm_));
    if (rank_ != 0) {
        in_pieces(length, [&](std::size_t start, int count) {
            check(RR_MPI(Ssend)(&bytes[start], count, MPI_BYTE, 0, 0, comm_));
        });
        return;
    }
    // The others wait in their sends, so a failure is kept until all have been received.
    std::exception_ptr first_failure;
    for (int rank = 1; rank < size_; rank++) {
        in_pieces(lengths[rank], [&](std::size_t start, int count) {
            check(RR_MPI(Recv)(&part[start], count, MPI_BYTE, rank, 0, comm_, MPI_STATUS_IGNORE));
        });
        if (!first_failure)
            contained([&] { take({part.data(), lengths[rank]}); },
                      [&](const std::exception &) { first_failure = std::current_exception(); });
    }
    if (first_failure)
        std::rethrow_exception(first_failure);
}

std::string Exchange::broadcast(std::string bytes) const {
    bytes.resize(greatest(rank_ == 0 ? static_cast<std::int64_t>(bytes.size()) : 0));
    checkpoint();
    in_pieces(bytes.size(), [&](std::size_t start, int count) {
        check(RR_MPI(Bcast)(&bytes[start], count, MPI_BYTE, 0, comm_));
    });
    return bytes;
}

std::string Exchange::scatter_texts(const std::vector<std::string> &texts) const {
    std::size_t longest = 0;
    for (const std::string &text : texts)
        longest = std::max(longest, text.size());
    const auto length = static_cast<int>(greatest(static_cast<std::int64_t>(longest)));
    std::string all;
    for (const std::string &text : texts)
        all += text + std::string(length - text.size(), '\0');
    std::string mine(length, '\0');
    checkpoint();
    check(RR_MPI(Scatter)(all.data(), length, MPI_BYTE, mine.data(), length, MPI_BYTE, 0, comm_));
    return mine.substr(0, mine.find('\0'));
}

OwnedComm Exchange::split(int colour, int key) const {
    checkpoint();
    OwnedComm part = OwnedComm::made_by(
        [&](MPI_Comm *made) { return RR_MPI(Comm_split)(comm_, colour, key, made); });
    checkpoint();
    return part;
}

} // namespace radixrank
