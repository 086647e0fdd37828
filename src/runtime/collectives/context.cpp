#include "runtime/collectives/context.hpp"

#include "core/base/text.hpp"

namespace radixrank {

CollectiveContext::CollectiveContext(const Placement &members, int rank)
    : placement(members), slot(members.map.slots_by_rank()[rank]), tree(members.layout, slot),
      slots_(members.map.slots_by_rank()) {}

std::unique_ptr<CollectiveContext>
CollectiveContext::create(MPI_Comm comm, const Placement &placement, bool willing) {
    std::unique_ptr<CollectiveContext> context(new CollectiveContext(placement, rank_in(comm)));
    const QuietErrors quiet(comm);
    // Not a duplicate, which would run the program's attribute callbacks.
    if (RR_MPI(Comm_split)(comm, 0, context->slot, &context->private_comm.comm) != MPI_SUCCESS)
        context->private_comm.release();
    if (greatest_in(comm, context->private_comm.comm == MPI_COMM_NULL || !willing) != 0)
        return nullptr;
    return context;
}

const CollectiveContext::SlotSequence &CollectiveContext::slot_sequence(Pattern pattern) {
    const auto [entry, fresh] = slot_sequences_.try_emplace(pattern);
    if (fresh) {
        const Map map = order_for(pattern, placement.layout);
        entry->second = {.slots = map.slots_by_rank(), .place = map.ranks_by_slot()[slot]};
    }
    return entry->second;
}

// A large block is given back as soon as a call needs much less.
char *CollectiveContext::scratch(std::size_t wanted) {
    if (wanted > scratch_size_ || scratch_size_ > 8 * wanted + (1 << 24)) {
        scratch_.reset();
        scratch_.reset(new char[scratch_size_ = wanted]);
    }
    return scratch_.get();
}

MPI_Request CollectiveContext::send(const Buffer &data, int to, int tag) const {
    MPI_Request request = MPI_REQUEST_NULL;
    check(RR_MPI(Isend)(data.base, data.count, data.type.handle, to, tag, private_comm.comm,
                        &request));
    return request;
}

MPI_Request CollectiveContext::receive(const Buffer &data, int from, int tag) const {
    MPI_Request request = MPI_REQUEST_NULL;
    check(RR_MPI(Irecv)(data.base, data.count, data.type.handle, from, tag, private_comm.comm,
                        &request));
    return request;
}

// One by one, so that a failure has its own code.
void CollectiveContext::wait(std::vector<MPI_Request> &requests) {
    for (MPI_Request &request : requests)
        check(RR_MPI(Wait)(&request, MPI_STATUS_IGNORE));
    requests.clear();
}

} // namespace radixrank
