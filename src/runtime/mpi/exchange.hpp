// Steps that all members of a communicator finish, or all give up.
#pragma once

#include "runtime/mpi/calls.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace radixrank {

// Every communication starts with a checkpoint, at which the members say whether they are still
// well. One that has thrown goes to a checkpoint too, so the others never wait for it elsewhere.
class Exchange {
public:
    // Collective. Runs work(exchange), and throws AgreedFailure on all members if it throws on any.
    template <class Work>
    static void together(MPI_Comm comm, Work work) {
        const DefaultFloatingPoint floating_point;
        const Exchange exchange(comm);
        try {
            work(exchange);
        } catch (const std::exception &failure) {
            exchange.tell_others(failure);
        }
        exchange.checkpoint();
    }

    MPI_Comm comm() const { return comm_; }
    int rank() const { return rank_; }
    int size() const { return size_; }

    // Call it before any other communication, and throw nothing until that has ended.
    void checkpoint() const { greatest(0); }

    // A checkpoint that also gives the greatest of the members' values, which are not negative.
    std::int64_t greatest(std::int64_t value) const;

    // Every rank's bytes on rank 0; nothing on the others. More than 2 GiB in all is a failure.
    std::vector<std::string> gather(const std::string &bytes) const;

    // The same without a limit, for a private communicator: rank 0 takes the parts one by one.
    void gather_in_turn(const std::string &bytes,
                        const std::function<void(std::string_view)> &take) const;

    std::string broadcast(std::string bytes) const;

    template <class Item>
    std::vector<Item> gather_to_all(const Item &mine) const {
        static_assert(std::is_trivially_copyable_v<Item>);
        std::vector<Item> items(size_);
        checkpoint();
        check(RR_MPI(Allgather)(&mine, sizeof mine, MPI_BYTE, items.data(), sizeof mine, MPI_BYTE,
                                comm_));
        return items;
    }

    // `items` matters on rank 0 only.
    template <class Item>
    Item scatter(const std::vector<Item> &items) const {
        static_assert(std::is_trivially_copyable_v<Item>);
        Item mine{};
        checkpoint();
        check(RR_MPI(Scatter)(items.data(), sizeof mine, MPI_BYTE, &mine, sizeof mine, MPI_BYTE, 0,
                              comm_));
        return mine;
    }

    // The same for short texts, each of which travels at the length of the longest.
    std::string scatter_texts(const std::vector<std::string> &texts) const;

    // If it returns, it has succeeded on all members.
    OwnedComm split(int colour, int key) const;

private:
    struct Vote {
        std::int64_t failure; // 0 if well; of those who failed, the greatest reports
        std::int64_t error_class;
        std::int64_t value;
    };

    explicit Exchange(MPI_Comm comm);

    std::int64_t count_votes(const Vote &mine, const char *cause) const;
    void tell_others(const std::exception &failure) const;

    MPI_Comm comm_;
    int rank_ = 0;
    int size_ = 0;
};

// MPI counts in an int, so longer data goes in pieces: transfer(start, length) for each.
template <class Transfer>
void in_pieces(std::size_t length, Transfer transfer) {
    constexpr std::size_t piece = 1 << 30;
    for (std::size_t start = 0; start < length; start += piece)
        transfer(start, static_cast<int>(std::min(piece, length - start)));
}

} // namespace radixrank
