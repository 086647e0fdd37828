// A communicator's members, ready to run collectives along the hardware.
#pragma once

#include "core/collective/heuristics.hpp"
#include "core/collective/tree.hpp"
#include "core/order/placement.hpp"
#include "runtime/collectives/buffer.hpp"

#include <map>
#include <memory>

namespace radixrank {

// All its messages go over one private communicator, whose ranks are the slots. The
// groups of each level are then ranges of ranks, and need no communicators of their own.
class CollectiveContext {
public:
    // Collective. Null on every member if MPI has no communicator to spare, or one is not willing.
    static std::unique_ptr<CollectiveContext> create(MPI_Comm comm, const Placement &placement,
                                                     bool willing = true);

    int size() const { return placement.map.size(); }
    int slot_of(int rank) const { return slots_[rank]; }
    int rank_at(int at) const { return placement.map.ranks_by_slot()[at]; }

    // The slots in a pattern's order, and this process's place among them.
    struct SlotSequence {
        std::vector<int> slots;
        int place;
    };
    const SlotSequence &slot_sequence(Pattern pattern);

    // Memory that lasts until the next call.
    char *scratch(std::size_t bytes);

    MPI_Request send(const Buffer &data, int to, int tag = 0) const;
    MPI_Request receive(const Buffer &data, int from, int tag = 0) const;
    static void wait(std::vector<MPI_Request> &requests);

    const Placement placement;
    const int slot;
    const Tree tree;
    const Datatype bytes{MPI_BYTE};
    OwnedComm private_comm;

private:
    CollectiveContext(const Placement &members, int rank);

    std::vector<int> slots_; // by rank
    std::map<Pattern, SlotSequence> slot_sequences_;
    std::unique_ptr<char[]> scratch_;
    std::size_t scratch_size_ = 0;
};

// The root is a rank of the program's communicator. `in` may be MPI_IN_PLACE where MPI allows it.
void broadcast(CollectiveContext &context, const Buffer &data, int root);
void reduce(CollectiveContext &context, const void *in, const Buffer &out, MPI_Op op, int root);
void allreduce(CollectiveContext &context, const void *in, const Buffer &out, MPI_Op op);

// `first` is the block of rank 0 in the result, and `own` is null for MPI_IN_PLACE.
void allgather(CollectiveContext &context, const Buffer *own, const Buffer &first);

} // namespace radixrank
