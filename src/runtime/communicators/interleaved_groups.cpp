#include "runtime/communicators/interleaved_groups.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/mpi/library_name.hpp"

#include <atomic>

namespace radixrank {
namespace {

// One side's launcher ranks. Nothing is allocated, so that all members come to the same result.
struct Side {
    Side(const OwnedGroup &side, const OwnedGroup &world) {
        check(RR_MPI(Group_size)(side.group, &size));
        for (int member = 0; member < size; member++) {
            int rank = MPI_UNDEFINED;
            check(RR_MPI(Group_translate_ranks)(side.group, 1, &member, world.group, &rank));
            is_in_world = is_in_world && rank != MPI_UNDEFINED;
            first = member == 0 ? rank : first;
            least = member == 0 ? rank : std::min(least, rank);
            greatest = std::max(greatest, rank);
        }
    }

    bool agrees_about(const Side &other) const {
        return greatest < other.first || least > other.first;
    }

    int size = 0;
    bool is_in_world = true;
    int first = 0;
    int least = 0;
    int greatest = 0;
};

// All agree if the low side starts with its least launcher rank, and the other with its greatest.
// Says whether this process must come first; nothing if the intercommunicator is to stay as it is.
std::optional<bool> must_come_first(MPI_Comm inter) {
    const OwnedGroup world = OwnedGroup::of(MPI_COMM_WORLD);
    const Side own(OwnedGroup::of(inter), world);
    const Side other(OwnedGroup(RR_MPI(Comm_remote_group), inter), world);
    if (!own.is_in_world || !other.is_in_world ||
        (own.agrees_about(other) && other.agrees_about(own)))
        return std::nullopt;
    const int self = rank_in(MPI_COMM_WORLD);
    const bool is_low = own.least < other.least;
    if (is_low == (own.greatest < other.greatest))
        return self == (is_low ? own.least : own.greatest);
    static std::atomic<bool> has_warned;
    if (is_low && self == own.least && !has_warned.exchange(true))
        say("warning: under this order, one side of an intercommunicator has both the lowest and "
            "the highest launcher rank. MPICH 5 may hang in its collectives.\nIf it does, place "
            "the ranks through the launcher: see `radixrank export`.");
    return std::nullopt;
}

// The sides are joined again with those first members. A split then restores their order, and
// inherits which side is low.
constexpr auto join_sides = [](auto next, MPI_Comm side, int leader, MPI_Comm bridge,
                               int other_leader, int tag, MPI_Comm *inter) -> int {
    int status = next(side, leader, bridge, other_leader, tag, inter);
    std::optional<bool> comes_first;
    if (status == MPI_SUCCESS && !world_has_ended())
        contained([&] { comes_first = must_come_first(*inter); });
    if (!comes_first)
        return status;
    RR_MPI(Comm_free)(inter);
    const int rank = rank_in(side);
    OwnedComm arranged;
    OwnedComm joined;
    status = RR_MPI(Comm_split)(side, 0, *comes_first ? 0 : 1, &arranged.comm);
    if (!arranged)
        return status;
    int new_leader = rank_in(arranged.comm);
    RR_MPI(Bcast)(&new_leader, 1, MPI_INT, leader, side);
    status = next(arranged.comm, new_leader, bridge, other_leader, tag, &joined.comm);
    return joined ? RR_MPI(Comm_split)(joined.comm, 0, rank, inter) : status;
};

// The same for sides that are given as groups.
constexpr auto join_groups = [](auto next, MPI_Group side, int leader, MPI_Group other,
                                int other_leader, const char *tag, MPI_Info info,
                                MPI_Errhandler handler, MPI_Comm *inter) -> int {
    int status = next(side, leader, other, other_leader, tag, info, handler, inter);
    std::optional<bool> comes_first;
    if (status == MPI_SUCCESS && *inter != MPI_COMM_NULL && !world_has_ended())
        contained([&] { comes_first = must_come_first(*inter); });
    if (!comes_first)
        return status;
    const int rank = rank_in(*inter);
    OwnedComm arranged;
    OwnedComm joined;
    status = RR_MPI(Comm_split)(*inter, 0, *comes_first ? 0 : 1, &arranged.comm);
    RR_MPI(Comm_free)(inter);
    if (!arranged)
        return status;
    const OwnedGroup own = OwnedGroup::of(arranged.comm);
    const OwnedGroup remote(RR_MPI(Comm_remote_group), arranged.comm);
    status = next(own.group, 0, remote.group, 0, tag, info, handler, &joined.comm);
    return joined ? RR_MPI(Comm_split)(joined.comm, 0, rank, inter) : status;
};

} // namespace

bool may_hang_between_interleaved_groups() { return starts_with(mpi_library_name(), "MPICH 5."); }

void hook_interleaved_groups() {
    if (!may_hang_between_interleaved_groups())
        return;
    RR_HOOK(Intercomm_create, join_sides);
    RR_HOOK(Intercomm_create_from_groups, join_groups);
}

} // namespace radixrank
