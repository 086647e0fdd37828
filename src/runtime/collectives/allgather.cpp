// Allgather by the usual algorithms, each with the processes in the order that suits it. The blocks
// end up in the order of the program's ranks.
#include "runtime/collectives/context.hpp"

#include <cstring>

namespace radixrank {
namespace {

// Packed blocks, in the order of a SlotSequence.
struct Staging {
    Buffer blocks(int first, int count) const {
        return {memory + first * block, static_cast<int>(count * block), context.bytes};
    }

    void exchange(const Buffer &out, int to, const Buffer &in, int from) const {
        check(RR_MPI(Sendrecv)(out.base, out.count, MPI_BYTE, to, 0, in.base, in.count, MPI_BYTE,
                               from, 0, context.private_comm.comm, MPI_STATUS_IGNORE));
    }

    const CollectiveContext &context;
    const CollectiveContext::SlotSequence &slot_sequence;
    char *memory;
    MPI_Count block;
};

void double_recursively(const Staging &staging) {
    const int place = staging.slot_sequence.place;
    for (int step = 1; step < staging.context.size(); step *= 2) {
        const int partner = staging.slot_sequence.slots[place ^ step];
        staging.exchange(staging.blocks(place & -step, step), partner,
                         staging.blocks((place ^ step) & -step, step), partner);
    }
}

void gather_and_broadcast(const Staging &staging, const CollectiveContext::SlotSequence &down) {
    const CollectiveContext &context = staging.context;
    const int size = context.size();
    std::vector<MPI_Request> requests;
    const int place = staging.slot_sequence.place;
    int step = 1;
    for (; (place & step) == 0 && step < size; step *= 2)
        if (place + step < size)
            requests.push_back(
                context.receive(staging.blocks(place + step, std::min(step, size - place - step)),
                                staging.slot_sequence.slots[place + step]));
    CollectiveContext::wait(requests);
    if (place > 0)
        requests.push_back(context.send(staging.blocks(place, std::min(step, size - place)),
                                        staging.slot_sequence.slots[place - step]));
    CollectiveContext::wait(requests);

    // Both sequences start at slot 0.
    for (step = 1; (down.place & step) == 0 && step < size;)
        step *= 2;
    if (down.place > 0)
        requests.push_back(context.receive(staging.blocks(0, size), down.slots[down.place - step]));
    CollectiveContext::wait(requests);
    for (step /= 2; step > 0; step /= 2)
        if (down.place + step < size)
            requests.push_back(
                context.send(staging.blocks(0, size), down.slots[down.place + step]));
    CollectiveContext::wait(requests);
}

// Each block goes straight to its place in the result.
void go_round(CollectiveContext &context, const Buffer &first) {
    const int size = context.size();
    const CollectiveContext::SlotSequence &ring = context.slot_sequence(Pattern::ring);
    const auto slot_back = [&](int steps) {
        return ring.slots[(ring.place + size - steps) % size];
    };
    const auto block_back = [&](int steps) {
        return first.part(MPI_Aint{context.rank_at(slot_back(steps))} * first.count, first.count);
    };
    for (int step = 0; step + 1 < size; step++)
        check(RR_MPI(Sendrecv)(block_back(step).base, first.count, first.type.handle,
                               slot_back(size - 1), 0, block_back(step + 1).base, first.count,
                               first.type.handle, slot_back(1), 0, context.private_comm.comm,
                               MPI_STATUS_IGNORE));
}

} // namespace

void allgather(CollectiveContext &context, const Buffer *own, const Buffer &first) {
    constexpr MPI_Count most_to_broadcast = 64 * 1024;
    constexpr MPI_Count most_to_stage = 64 * 1024 * 1024;
    const int size = context.size();
    const MPI_Count block = first.bytes();
    const auto block_at = [&](int slot) {
        return first.part(MPI_Aint{context.rank_at(slot)} * first.count, first.count);
    };
    if (own && own->bytes() > block)
        throw MpiFailure(MPI_ERR_TRUNCATE);
    const bool doubling = (size & (size - 1)) == 0;
    if (block * size > (doubling ? most_to_stage : most_to_broadcast)) {
        if (own) {
            char *packed = context.scratch(block);
            own->pack(packed, context.private_comm.comm);
            block_at(context.slot).unpack(packed, own->bytes(), context.private_comm.comm);
        }
        go_round(context, first);
        return;
    }
    const Staging staging{.context = context,
                          .slot_sequence = context.slot_sequence(
                              doubling ? Pattern::recursive_doubling : Pattern::binomial_gather),
                          .memory = context.scratch(block * size),
                          .block = block};
    (own ? *own : block_at(context.slot))
        .pack(staging.blocks(staging.slot_sequence.place, 1).base, context.private_comm.comm);
    if (doubling)
        double_recursively(staging);
    else
        gather_and_broadcast(staging, context.slot_sequence(Pattern::binomial_broadcast));
    for (int place = 0; place < size; place++)
        block_at(staging.slot_sequence.slots[place])
            .unpack(staging.blocks(place, 1).base, block, context.private_comm.comm);
}

} // namespace radixrank
