#include "runtime/collectives/neighbourhood.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/device_memory.hpp"

#include <cstring>

namespace radixrank {
namespace {

constexpr int planning_tag = 1;
constexpr int combined_tag = 2;
constexpr int first_direct_tag = 3;
constexpr int most_ordinals = 30000; // MPI has at least 32,767 tags

// The length of an item that travels in a message of its own.
constexpr int direct = -1;

Transport::Messages exchange(const CollectiveContext &context, const Transport::Messages &outgoing,
                             const std::vector<int> &senders) {

    std::vector<MPI_Request> requests;
    for (const auto &[rank, message] : outgoing)
        requests.push_back(context.send(
            {message.data(), static_cast<int>(message.size() * sizeof(int)), context.bytes},
            context.slot_of(rank), planning_tag));
    Transport::Messages received;
    for (const int rank : senders)
        received[rank] = receive_whole<std::vector<int>>(context.slot_of(rank), planning_tag,
                                                         context.private_comm.comm);
    CollectiveContext::wait(requests);
    return received;
}

} // namespace

Neighbourhood::Neighbourhood(CollectiveContext &context, std::vector<int> sources,
                             std::vector<int> destinations, int limit)
    : context_(context), sources_(std::move(sources)), destinations_(std::move(destinations)),
      limit_(limit) {
    std::map<int, int> seen;
    for (const int rank : destinations_)
        ordinals_.push_back(seen[rank]++);
    const Layout &layout = context.placement.layout;
    const auto stages = plan_combining(
        sources_, destinations_,
        {.rank = context.rank_at(context.slot),
         .exchange =
             [&](const Transport::Messages &outgoing, const std::vector<int> &senders) {
                 return exchange(context, outgoing, senders);
             },
         .is_near =
             [&](int rank) {
                 return layout.shared_levels(context.slot, context.slot_of(rank)) >
                        node_level(layout.levels());
             }});
    build(by_edge_, false, stages);
    build(by_source_, true, stages);
}

int Neighbourhood::Schedule::item_of(const Block &block) {
    return items.try_emplace(by_source ? Block{block.source, 0, 0} : block, count_of(items))
        .first->second;
}

void Neighbourhood::build(Schedule &schedule, bool by_source, const std::vector<Stage> &stages) {
    schedule.by_source = by_source;
    for (std::size_t i = 0; i < destinations_.size(); i++)
        schedule.own.push_back(
            schedule.item_of({context_.rank_at(context_.slot), destinations_[i], ordinals_[i]}));
    const auto messages_of = [&](const Deliveries &deliveries) {
        std::vector<Message> messages;
        for (const auto &[rank, blocks] : deliveries) {
            auto &items = messages.emplace_back(Message{.peer = context_.slot_of(rank)}).items;
            for (const Block &block : blocks)
                if (const int item = schedule.item_of(block); !by_source || !contains(items, item))
                    items.push_back(item);
        }
        return messages;
    };
    for (const Stage &stage : stages)
        schedule.steps.push_back(
            {.sends = messages_of(stage.sends), .receives = messages_of(stage.receives)});
}

bool Neighbourhood::is_worthwhile() const {
    double counts[3] = {};
    for (std::size_t i = 0; i < destinations_.size(); i++) {
        counts[0] += destinations_[i] >= 0 ? 1 : 0;
        counts[1] += destinations_[i] == context_.rank_at(context_.slot) ? 1 : 0;
        counts[2] += ordinals_[i] > most_ordinals ? 1 : 0;
    }
    for (const Step &step : by_edge_.steps)
        counts[1] += count_of(step.sends);
    check(RR_MPI(Allreduce)(MPI_IN_PLACE, counts, 3, MPI_DOUBLE, MPI_SUM,
                            context_.private_comm.comm));
    return counts[1] < 0.7 * counts[0] && counts[2] == 0;
}

void Neighbourhood::fill(Message &message) {
    std::size_t size = 0;
    for (const int item : message.items)
        size += sizeof(int) + std::max(items_[item].length, 0);
    message.bytes.resize(size);
    char *next = message.bytes.data();
    for (const int index : message.items) {
        const Item &item = items_[index];
        std::memcpy(next, &item.length, sizeof(int));
        next += sizeof(int);
        if (item.length > 0 && item.own)
            item.own->pack(next, context_.private_comm.comm);
        else if (item.length > 0)
            std::memcpy(next, item.packed, item.length);
        next += std::max(item.length, 0);
    }
}

void Neighbourhood::open(const Message &message) {
    const char *next = message.bytes.data();
    for (const int index : message.items) {
        Item item{.own = nullptr, .packed = next + sizeof(int), .length = 0};
        std::memcpy(&item.length, next, sizeof(int));
        next = item.packed + std::max(item.length, 0);
        items_[index] = item;
    }
}

// Each block's sender decides how it goes, and the receiver learns that from the combined message.
// So no two ranks need agree on sizes.
void Neighbourhood::run(const std::vector<Buffer> &out, const std::vector<Buffer> &in,
                        const std::vector<int> *matches) {
    Schedule &schedule = matches ? by_edge_ : by_source_;
    const int self = context_.rank_at(context_.slot);
    const auto tag_of = [&](int ordinal) { return first_direct_tag + (matches ? ordinal : 0); };
    std::vector<MPI_Request> pending;
    std::vector<std::vector<MPI_Request>> arrivals;
    for (Step &step : schedule.steps) {
        auto &requests = arrivals.emplace_back();
        for (Message &message : step.receives) {
            message.bytes.resize(message.items.size() * (sizeof(int) + limit_));
            requests.push_back(
                context_.receive({message.bytes.data(), count_of(message.bytes), context_.bytes},
                                 message.peer, combined_tag));
        }
    }
    items_.resize(schedule.items.size());
    for (std::size_t i = 0; i < out.size(); i++) {
        if (destinations_[i] < 0)
            continue;
        const bool large = out[i].bytes() > limit_ || is_device_memory(out[i].base);
        items_[schedule.own[i]] = {.own = &out[i],
                                   .packed = nullptr,
                                   .length = large ? direct : static_cast<int>(out[i].bytes())};
        if (large || destinations_[i] == self)
            pending.push_back(
                context_.send(out[i], context_.slot_of(destinations_[i]), tag_of(ordinals_[i])));
    }
    for (std::size_t i = 0; i < schedule.steps.size(); i++) {
        for (Message &message : schedule.steps[i].sends) {
            fill(message);
            pending.push_back(
                context_.send({message.bytes.data(), count_of(message.bytes), context_.bytes},
                              message.peer, combined_tag));
        }
        CollectiveContext::wait(arrivals[i]);
        for (const Message &message : schedule.steps[i].receives)
            open(message);
    }
    for (std::size_t i = 0; i < in.size(); i++) {
        if (sources_[i] < 0)
            continue;
        const int ordinal = matches ? (*matches)[i] : 0;
        const Item *item =
            sources_[i] == self ? nullptr : &items_[schedule.item_of({sources_[i], self, ordinal})];
        if (!item || item->length == direct)
            pending.push_back(
                context_.receive(in[i], context_.slot_of(sources_[i]), tag_of(ordinal)));
        else
            in[i].unpack(item->packed, item->length, context_.private_comm.comm);
    }
    CollectiveContext::wait(pending);
}

} // namespace radixrank
