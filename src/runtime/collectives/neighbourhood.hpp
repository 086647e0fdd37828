// Neighbourhood collectives with combined messages.
#pragma once

#include "core/collective/combining.hpp"
#include "runtime/collectives/context.hpp"
#include "runtime/mpi/numbers.hpp"

namespace radixrank {

// One side of a neighbourhood call: a block for each destination, or for each source.
struct NeighbourBlocks {
    // `step` is the distance between blocks: their count, or 0 if all are the same block.
    static NeighbourBlocks even(const void *base, MPI_Count count, MPI_Count step,
                                MPI_Datatype type) {
        return {.base = base, .type = type, .count = count, .step = step};
    }
    static NeighbourBlocks listed(const void *base, Numbers counts, Numbers places,
                                  MPI_Datatype type) {
        return {.base = base, .type = type, .is_listed = true, .counts = counts, .places = places};
    }

    MPI_Count count_of(int block) const { return is_listed ? counts[block] : count; }
    MPI_Count place_of(int block) const { return is_listed ? places[block] : block * step; }

    const void *base;
    MPI_Datatype type;
    MPI_Count count = 0;
    MPI_Count step = 0;
    bool is_listed = false;
    Numbers counts = {};
    Numbers places = {};
};

// The pattern of one communicator, and a schedule of it for each kind of call. It is made with all
// the memory that a call needs.
class Neighbourhood {
public:
    // In an allgather, all destinations get the same data.
    enum Form { allgather_form, alltoall_form, alltoallv_form, forms };

    // Collective. The lists are of the program's ranks. Larger blocks than `limit` go direct.
    Neighbourhood(const Exchange &exchange, CollectiveContext &context, std::vector<int> sources,
                  std::vector<int> destinations, int limit);

    // Collective. Whether it saves enough messages to pay for its extra steps, in bounded memory.
    bool is_worthwhile(const Exchange &exchange) const;

    // For each destination, how many earlier edges go to it.
    const std::vector<int> &ordinals() const { return ordinals_; }

    // A form needs this before it runs. `matches` has, for each source, the ordinal of the edge
    // that fills its block.
    void prepare(Form form, const std::vector<int> &matches);

    // Returns the call's status.
    int run(Form form, const NeighbourBlocks &out, const NeighbourBlocks &in);

private:
    // A message is its items, each as a length and then that many bytes.
    struct Message {
        int peer;
        std::size_t offset; // in the memory
        std::vector<int> items = {};
        MPI_Request request = MPI_REQUEST_NULL;
    };
    struct Step {
        std::vector<Message> sends;
        std::vector<Message> receives;
    };
    struct Schedule {
        int item_of(const Block &block);

        bool by_source = false; // one item serves all of a source's edges
        std::map<Block, int> items;
        std::vector<Step> steps;
        std::vector<int> own;  // by destination, its item
        std::size_t bytes = 0; // of all messages, at their longest
    };
    struct Item {
        int own_block = -1; // if it has not left this process yet
        const char *packed = nullptr;
        int length = 0;
    };
    // What fills one of the blocks that this process receives.
    struct Arrival {
        int block;
        int ordinal;
        int item; // -1 if the source is this process
    };

    Schedule &schedule_of(Form form) { return form == allgather_form ? by_source_ : by_edge_; }
    std::size_t capacity(const Message &message) const;
    void build(Schedule &schedule, bool by_source, const std::vector<Stage> &stages);
    void offer(const Schedule &schedule, const NeighbourBlocks &out, const Buffer &origin);
    void send(Message &message, const NeighbourBlocks &out, const Buffer &origin);
    void open(Message &message);
    void deliver(Form form, const NeighbourBlocks &in);

    CollectiveContext &context_;
    int self_;
    std::vector<int> sources_;
    std::vector<int> destinations_;
    std::vector<int> ordinals_;
    int limit_;
    Schedule by_edge_;
    Schedule by_source_;
    std::array<std::vector<Arrival>, forms> arrivals_; // by ordinal, which is the order of sending
    std::vector<Item> items_;
    std::vector<MPI_Request> direct_sends_;
    std::unique_ptr<char[]> memory_;
};

} // namespace radixrank
