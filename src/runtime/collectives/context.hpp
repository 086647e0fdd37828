// A communicator's members, ready to run collectives along the hardware.
#pragma once

#include "core/collective/heuristics.hpp"
#include "core/collective/tree.hpp"
#include "core/order/placement.hpp"
#include "runtime/collectives/channel.hpp"
#include "runtime/mpi/exchange.hpp"

#include <map>
#include <memory>
#include <optional>

namespace radixrank {

// It is made with all the memory that a call of moderate size needs, so that such a call cannot
// fail on one member alone.
class CollectiveContext {
public:
    // Collective. Null on every member if one has no tags left. `carrier` is a private communicator
    // that holds them all, and the tags are for it.
    static std::unique_ptr<CollectiveContext> create(const Exchange &exchange,
                                                     const Placement &placement, MPI_Comm carrier,
                                                     TagPool &tag_pool);

    int size() const { return static_cast<int>(slots_.size()); }
    int slot_of(int rank) const { return slots_[rank]; }
    int rank_at(int at) const { return ranks_[at]; }
    bool is_on_this_node(int at) const { return at >= node_first_ && at < node_end_; }
    bool is_power_of_two() const { return (size() & (size() - 1)) == 0; }

    // The slots in a pattern's order, and this process's place among them.
    struct SlotSequence {
        std::vector<int> slots;
        int place;
    };
    // It has recursive doubling for a power of two, and the binomial trees for any other size.
    const SlotSequence &slot_sequence(Pattern pattern) const { return slot_sequences_.at(pattern); }

    MPI_Comm const comm; // the program's
    const int slot;
    const Tree tree;
    Channel channel;

private:
    friend class Workspace;

    CollectiveContext(const Exchange &exchange, const Placement &placement, Channel made);

    std::vector<int> ranks_; // by slot
    std::vector<int> slots_; // by rank
    int node_first_ = 0;
    int node_end_ = 0;
    std::map<Pattern, SlotSequence> slot_sequences_;
    std::unique_ptr<ReservedTags> tags_;
    std::unique_ptr<char[]> kept_memory_;
    bool has_gpus_ = false;
};

// The memory for one call. If any member might need more than the context keeps, or might have a
// buffer on a GPU, the members agree on whether the call can be ours.
class Workspace {
public:
    struct Need {
        MPI_Count own;
        MPI_Count most; // that any member could need; equal on all
    };

    Workspace(CollectiveContext &context, Need need, std::initializer_list<const void *> buffers);

    // False on all members, or on none.
    explicit operator bool() const { return memory_ != nullptr; }
    char *memory() const { return memory_; }

private:
    std::unique_ptr<char[]> for_this_call_;
    char *memory_;
};

// Each of these returns the call's status, or nothing if MPI's own must run. The root is a rank of
// the program's communicator, and `in` may be MPI_IN_PLACE where MPI allows it.

std::optional<int> broadcast(CollectiveContext &context, const Buffer &data, int root);

// For MPI's own operations and datatypes.
std::optional<int> reduce(CollectiveContext &context, const void *in, const Buffer &out, MPI_Op op,
                          int root);
std::optional<int> allreduce(CollectiveContext &context, const void *in, const Buffer &out,
                             MPI_Op op);

// `first` is the block of rank 0 in the result, where this rank's own block is already in place.
std::optional<int> allgather(CollectiveContext &context, const Buffer &first);

} // namespace radixrank
