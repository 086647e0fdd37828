// Allgather by the usual algorithms, each with the processes in the order that suits it. The blocks
// end up in the order of the program's ranks.
#include "runtime/collectives/team.hpp"

#include <cstring>

namespace radixrank {
namespace {

// Packed blocks, in the order of a lineup.
struct Staging {
    Buffer blocks(int first, int count) const {
        return {memory + first * block, static_cast<int>(count * block), team.bytes};
    }

    void exchange(const Buffer &out, int to, const Buffer &in, int from) const {
        check(RR_MPI(Sendrecv)(out.base, out.count, MPI_BYTE, to, 0, in.base, in.count, MPI_BYTE,
                               from, 0, team.twin.comm, MPI_STATUS_IGNORE));
    }

    const Team &team;
    const Team::Lineup &lineup;
    char *memory;
    MPI_Count block;
};

void double_recursively(const Staging &staging) {
    const int place = staging.lineup.place;
    for (int step = 1; step < staging.team.size(); step *= 2) {
        const int partner = staging.lineup.slots[place ^ step];
        staging.exchange(staging.blocks(place & -step, step), partner,
                         staging.blocks((place ^ step) & -step, step), partner);
    }
}

void gather_and_broadcast(const Staging &staging, const Team::Lineup &down) {
    const Team &team = staging.team;
    const int size = team.size();
    std::vector<MPI_Request> requests;
    const int place = staging.lineup.place;
    int step = 1;
    for (; (place & step) == 0 && step < size; step *= 2)
        if (place + step < size)
            requests.push_back(
                team.receive(staging.blocks(place + step, std::min(step, size - place - step)),
                             staging.lineup.slots[place + step]));
    Team::wait(requests);
    if (place > 0)
        requests.push_back(team.send(staging.blocks(place, std::min(step, size - place)),
                                     staging.lineup.slots[place - step]));
    Team::wait(requests);

    // Both lineups start at slot 0.
    for (step = 1; (down.place & step) == 0 && step < size;)
        step *= 2;
    if (down.place > 0)
        requests.push_back(team.receive(staging.blocks(0, size), down.slots[down.place - step]));
    Team::wait(requests);
    for (step /= 2; step > 0; step /= 2)
        if (down.place + step < size)
            requests.push_back(team.send(staging.blocks(0, size), down.slots[down.place + step]));
    Team::wait(requests);
}

// Each block goes straight to its place in the result.
void go_round(Team &team, const Buffer &first) {
    const int size = team.size();
    const Team::Lineup &ring = team.lineup(Pattern::ring);
    const auto slot_back = [&](int steps) {
        return ring.slots[(ring.place + size - steps) % size];
    };
    const auto block_back = [&](int steps) {
        return first.part(MPI_Aint{team.rank_at(slot_back(steps))} * first.count, first.count);
    };
    for (int step = 0; step + 1 < size; step++)
        check(RR_MPI(Sendrecv)(block_back(step).base, first.count, first.type.handle,
                               slot_back(size - 1), 0, block_back(step + 1).base, first.count,
                               first.type.handle, slot_back(1), 0, team.twin.comm,
                               MPI_STATUS_IGNORE));
}

} // namespace

void allgather(Team &team, const Buffer *own, const Buffer &first) {
    constexpr MPI_Count most_to_broadcast = 64 * 1024;
    constexpr MPI_Count most_to_stage = 64 * 1024 * 1024;
    const int size = team.size();
    const MPI_Count block = first.bytes();
    const auto block_at = [&](int slot) {
        return first.part(MPI_Aint{team.rank_at(slot)} * first.count, first.count);
    };
    if (own && own->bytes() > block)
        throw MpiFailure(MPI_ERR_TRUNCATE);
    const bool doubling = (size & (size - 1)) == 0;
    if (block * size > (doubling ? most_to_stage : most_to_broadcast)) {
        if (own) {
            char *packed = team.scratch(block);
            own->pack(packed, team.twin.comm);
            block_at(team.slot).unpack(packed, own->bytes(), team.twin.comm);
        }
        go_round(team, first);
        return;
    }
    const Staging staging{
        team, team.lineup(doubling ? Pattern::recursive_doubling : Pattern::binomial_gather),
        team.scratch(block * size), block};
    (own ? *own : block_at(team.slot))
        .pack(staging.blocks(staging.lineup.place, 1).base, team.twin.comm);
    if (doubling)
        double_recursively(staging);
    else
        gather_and_broadcast(staging, team.lineup(Pattern::binomial_broadcast));
    for (int place = 0; place < size; place++)
        block_at(staging.lineup.slots[place])
            .unpack(staging.blocks(place, 1).base, block, team.twin.comm);
}

} // namespace radixrank
