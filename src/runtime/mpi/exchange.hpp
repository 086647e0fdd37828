// The few collectives that setting up needs, rooted at rank 0, on strings of any length.
#pragma once

#include "runtime/mpi/calls.hpp"

#include <string>
#include <type_traits>
#include <vector>

namespace radixrank {

class Exchange {
public:
    explicit Exchange(MPI_Comm comm);

    int rank() const { return rank_; }
    int size() const { return size_; }

    // Every rank's bytes on rank 0; nothing on the others.
    std::vector<std::string> gather(const std::string &bytes) const;
    std::string broadcast(std::string bytes) const;

    // `items` matters on rank 0 only.
    template <class Item>
    Item scatter(const std::vector<Item> &items) const {
        static_assert(std::is_trivially_copyable_v<Item>);
        Item mine{};
        scatter_bytes(items.data(), &mine, sizeof mine);
        return mine;
    }

    // The caller owns the result.
    MPI_Comm split(int colour, int key) const;

private:
    void scatter_bytes(const void *all, void *mine, int bytes) const;

    MPI_Comm comm_;
    int rank_ = 0;
    int size_ = 0;
};

} // namespace radixrank
