#include "runtime/collectives/context.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/device_memory.hpp"

namespace radixrank {
namespace {

// Its pages are not resident until a call uses them.
constexpr MPI_Count kept_bytes = 1 << 20;

} // namespace

CollectiveContext::CollectiveContext(const Exchange &exchange, const Placement &placement,
                                     Channel made)
    : comm(exchange.comm()), slot(placement.map.slots_by_rank()[exchange.rank()]),
      tree(placement.layout, slot), channel(std::move(made)), ranks_(placement.map.ranks_by_slot()),
      slots_(placement.map.slots_by_rank()), kept_memory_(new char[kept_bytes]) {
    const auto node_starts = placement.layout.node_starts();
    const auto next_node = std::upper_bound(node_starts.begin(), node_starts.end(), slot);
    node_first_ = next_node[-1];
    node_end_ = *next_node;
    for (const Pattern pattern :
         is_power_of_two()
             ? std::vector{Pattern::ring, Pattern::recursive_doubling}
             : std::vector{Pattern::ring, Pattern::binomial_gather, Pattern::binomial_broadcast}) {
        const Map map = order_for(pattern, placement.layout);
        slot_sequences_[pattern] = {.slots = map.slots_by_rank(),
                                    .place = map.ranks_by_slot()[slot]};
    }
}

std::unique_ptr<CollectiveContext> CollectiveContext::create(const Exchange &exchange,
                                                             const Placement &placement,
                                                             MPI_Comm carrier, TagPool &tag_pool) {
    struct Member {
        Channel::Address address;
        int has_gpus;
    };
    auto tags = std::make_unique<ReservedTags>(tag_pool);
    const auto members = exchange.gather_to_all(
        Member{.address = {.rank = rank_in(carrier), .first_tag = tags->first()},
               .has_gpus = may_use_gpus()});
    std::vector<Channel::Address> addresses;
    addresses.reserve(members.size());
    bool has_gpus = false;
    for (const int rank : placement.map.ranks_by_slot()) {
        if (members[rank].address.first_tag == 0)
            return nullptr;
        addresses.push_back(members[rank].address);
        has_gpus = has_gpus || members[rank].has_gpus != 0;
    }
    const int slot = placement.map.slots_by_rank()[exchange.rank()];
    std::unique_ptr<CollectiveContext> context(
        new CollectiveContext(exchange, placement, Channel(carrier, std::move(addresses), slot)));
    context->tags_ = std::move(tags);
    context->has_gpus_ = has_gpus;
    return context;
}

Workspace::Workspace(CollectiveContext &context, Need need,
                     std::initializer_list<const void *> buffers)
    : memory_(context.kept_memory_.get()) {
    if (need.most <= kept_bytes && !context.has_gpus_)
        return;
    if (need.own > kept_bytes) {
        for_this_call_.reset(new (std::nothrow) char[need.own]);
        memory_ = for_this_call_.get();
    }
    const bool is_unable =
        !memory_ || std::any_of(buffers.begin(), buffers.end(), is_device_memory);
    if (greatest_in(context.comm, is_unable) != 0) {
        for_this_call_.reset();
        memory_ = nullptr;
    }
}

} // namespace radixrank
