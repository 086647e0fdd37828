#include "runtime/collectives/team.hpp"

#include "core/base/text.hpp"

namespace radixrank {

Team::Team(const Placement &members, int rank)
    : placement(members), slot(members.map.slots_by_rank()[rank]), tree(members.layout, slot),
      slots_(members.map.slots_by_rank()) {}

std::unique_ptr<Team> Team::assemble(MPI_Comm comm, const Placement &placement, bool willing) {
    std::unique_ptr<Team> team(new Team(placement, rank_in(comm)));
    const QuietErrors quiet(comm);
    // Not a duplicate, which would run the program's attribute callbacks.
    if (RR_MPI(Comm_split)(comm, 0, team->slot, &team->twin.comm) != MPI_SUCCESS)
        team->twin.release();
    if (greatest_in(comm, team->twin.comm == MPI_COMM_NULL || !willing) != 0)
        return nullptr;
    return team;
}

const Team::Lineup &Team::lineup(Pattern pattern) {
    const auto [entry, fresh] = lineups_.try_emplace(pattern);
    if (fresh) {
        const Map map = order_for(pattern, placement.layout);
        entry->second = {map.slots_by_rank(), map.ranks_by_slot()[slot]};
    }
    return entry->second;
}

// A large block is given back as soon as a call needs much less.
char *Team::scratch(std::size_t wanted) {
    if (wanted > scratch_size_ || scratch_size_ > 8 * wanted + (1 << 24)) {
        scratch_.reset();
        scratch_.reset(new char[scratch_size_ = wanted]);
    }
    return scratch_.get();
}

MPI_Request Team::send(const Buffer &data, int to, int tag) const {
    MPI_Request request = MPI_REQUEST_NULL;
    check(RR_MPI(Isend)(data.base, data.count, data.type.handle, to, tag, twin.comm, &request));
    return request;
}

MPI_Request Team::receive(const Buffer &data, int from, int tag) const {
    MPI_Request request = MPI_REQUEST_NULL;
    check(RR_MPI(Irecv)(data.base, data.count, data.type.handle, from, tag, twin.comm, &request));
    return request;
}

// One by one, so that a failure has its own code.
void Team::wait(std::vector<MPI_Request> &requests) {
    for (MPI_Request &request : requests)
        check(RR_MPI(Wait)(&request, MPI_STATUS_IGNORE));
    requests.clear();
}

} // namespace radixrank
