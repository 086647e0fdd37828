#include "runtime/collectives/selection.hpp"

#include "runtime/mpi/comm_table.hpp"
#include "runtime/mpi/members.hpp"
#include "runtime/mpi/private_comms.hpp"

namespace radixrank {
namespace {

constexpr int fewest_members = 4;

TagPool job_tags;

// These two are by row.
std::array<void (*)(), collective_kinds.size()> installers;
std::array<std::int64_t, collective_kinds.size()> switch_over_sizes;

} // namespace

CollectiveHooks::CollectiveHooks(std::size_t row, void (*install)()) noexcept {
    installers[row] = install;
}

void hook_collectives(const Features &features) {
    for (std::size_t row = 0; row < collective_kinds.size(); row++) {
        switch_over_sizes[row] = features.collectives[row].size;
        if (features.collectives[row].enabled)
            installers[row]();
    }
}

std::int64_t switch_over_size(std::size_t row) { return switch_over_sizes[row]; }

CollectiveCall::CollectiveCall(std::size_t row, MPI_Comm comm, MPI_Count bytes)
    : row_(row), comm_(comm), bytes_(bytes) {
    if (bytes > 0 && bytes >= switch_over_size(row))
        examine_communicator();
}

CollectiveCall::CollectiveCall(std::size_t row, MPI_Comm comm) : row_(row), comm_(comm) {
    examine_communicator();
}

void CollectiveCall::examine_communicator() {
    if (!private_comms || !Members::are_known(comm_) || size_of(comm_) < fewest_members)
        return;
    if (const auto entry = comm_table::find(comm_))
        state_ = entry->collectives;
    may_be_ours_ =
        !state_ || (suits(state_->situation) && (state_->context || !state_->has_tried_context));
}

bool CollectiveCall::suits(const Situation &situation) const {
    return collective_kinds[row_].suits(situation, bytes_);
}

CollectiveContext *CollectiveCall::context() {
    if (!state_ || !state_->has_tried_context)
        set_up();
    return state_->context.get();
}

// Where MPI's own call runs, only the situation is kept, whose size is fixed.
void CollectiveCall::set_up() {
    if (state_) // so that a failure below is not tried again at every call
        state_->has_tried_context = true;
    std::shared_ptr<CommEntry> entry;
    std::shared_ptr<CollectiveState> fresh;
    Exchange::together(comm_, [&](const Exchange &exchange) {
        entry = comm_table::find_or_add(comm_);
        fresh = std::make_shared<CollectiveState>();
        const Placement placement = Members::gathered(exchange).placement();
        fresh->situation = Situation::of(placement, RR_LARGE_ALLGATHER_IS_RING);
        fresh->has_tried_context = suits(fresh->situation);
        if (fresh->has_tried_context)
            fresh->context =
                CollectiveContext::create(exchange, placement, private_comms->job(), job_tags);
    });
    entry->collectives = state_ = fresh;
}

} // namespace radixrank
