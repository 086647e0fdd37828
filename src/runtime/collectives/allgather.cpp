// Allgather by the usual algorithms, each with the processes in the order that suits it. The blocks
// end up in the order of the program's ranks.
#include "runtime/collectives/context.hpp"

namespace radixrank {
namespace {

// Packed blocks, in the order of a SlotSequence.
struct Staging {
    Buffer blocks(int first, int count) const {
        return context.channel.bytes(memory + first * block, count * block);
    }

    CollectiveContext &context;
    const CollectiveContext::SlotSequence &slot_sequence;
    char *memory;
    MPI_Count block;
};

void double_recursively(const Staging &staging) {
    const int place = staging.slot_sequence.place;
    for (int step = 1; step < staging.context.size(); step *= 2) {
        const int partner = staging.slot_sequence.slots[place ^ step];
        staging.context.channel.swap(staging.blocks(place & -step, step), partner,
                                     staging.blocks((place ^ step) & -step, step), partner);
    }
}

void gather_and_broadcast(const Staging &staging, const CollectiveContext::SlotSequence &down) {
    Channel &channel = staging.context.channel;
    const int size = staging.context.size();
    const auto &up = staging.slot_sequence;
    std::array<MPI_Request, 32> sends{}; // one for each bit of a place
    std::size_t started = 0;

    int step = 1;
    for (; (up.place & step) == 0 && step < size; step *= 2)
        if (const int child = up.place + step; child < size)
            channel.receive_now(staging.blocks(child, std::min(step, size - child)),
                                up.slots[child]);
    if (up.place > 0) {
        MPI_Request request = channel.send(
            staging.blocks(up.place, std::min(step, size - up.place)), up.slots[up.place - step]);
        channel.wait(request);
    }

    // Both sequences start at slot 0.
    for (step = 1; (down.place & step) == 0 && step < size;)
        step *= 2;
    if (down.place > 0)
        channel.receive_now(staging.blocks(0, size), down.slots[down.place - step]);
    for (step /= 2; step > 0; step /= 2)
        if (down.place + step < size)
            sends[started++] = channel.send(staging.blocks(0, size), down.slots[down.place + step]);
    channel.wait_all(sends.data(), started);
}

Buffer block_of_slot(const CollectiveContext &context, const Buffer &first, int slot) {
    return first.part(context.rank_at(slot) * first.count, first.count);
}

// Each block goes straight to its place in the result.
void go_round(CollectiveContext &context, const Buffer &first) {
    const int size = context.size();
    const CollectiveContext::SlotSequence &ring = context.slot_sequence(Pattern::ring);
    const auto slot_back = [&](int steps) {
        return ring.slots[(ring.place + size - steps) % size];
    };
    for (int step = 0; step + 1 < size; step++)
        context.channel.swap(block_of_slot(context, first, slot_back(step)), slot_back(size - 1),
                             block_of_slot(context, first, slot_back(step + 1)), slot_back(1));
}

void go_through_memory(CollectiveContext &context, const Buffer &first, char *memory) {
    const bool doubling = context.is_power_of_two();
    const Staging staging{.context = context,
                          .slot_sequence = context.slot_sequence(
                              doubling ? Pattern::recursive_doubling : Pattern::binomial_gather),
                          .memory = memory,
                          .block = first.bytes()};
    context.channel.pack(block_of_slot(context, first, context.slot),
                         staging.blocks(staging.slot_sequence.place, 1).base);
    if (doubling)
        double_recursively(staging);
    else
        gather_and_broadcast(staging, context.slot_sequence(Pattern::binomial_broadcast));
    for (int place = 0; place < context.size(); place++)
        if (place != staging.slot_sequence.place)
            context.channel.unpack(
                staging.blocks(place, 1).base, staging.block,
                block_of_slot(context, first, staging.slot_sequence.slots[place]));
}

} // namespace

std::optional<int> allgather(CollectiveContext &context, const Buffer &first) {
    constexpr MPI_Count most_to_broadcast = 64 * 1024;
    constexpr MPI_Count most_to_double = 64 * 1024 * 1024;
    const MPI_Count total = first.bytes() * context.size();
    const bool by_ring = total > (context.is_power_of_two() ? most_to_double : most_to_broadcast);
    const MPI_Count needed = by_ring ? 0 : total;
    const Workspace workspace(context, {.own = needed, .most = needed}, {first.base});
    if (!workspace)
        return std::nullopt;
    if (by_ring)
        go_round(context, first);
    else
        go_through_memory(context, first, workspace.memory());
    return context.channel.take_status();
}

} // namespace radixrank
