#include "runtime/collectives/neighbourhood.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/device_memory.hpp"

#include <cstring>

namespace radixrank {
namespace {

// The length of an item that travels in a message of its own.
constexpr int direct = -1;

constexpr std::size_t most_message_memory = 16 << 20;

// Each vector of `incoming` already has its length.
void swap_messages(const Exchange &exchange, CollectiveContext &context,
                   const Transport::Messages &outgoing, Transport::Messages &incoming) {
    Channel &channel = context.channel;
    const auto bytes_of = [&](const std::vector<int> &message) {
        return channel.bytes(message.data(), static_cast<MPI_Count>(message.size() * sizeof(int)));
    };
    std::vector<MPI_Request> requests;
    requests.reserve(outgoing.size() + incoming.size());
    exchange.checkpoint();
    for (const auto &[rank, message] : incoming)
        requests.push_back(
            channel.receive(bytes_of(message), context.slot_of(rank), Channel::planning_stream));
    for (const auto &[rank, message] : outgoing)
        requests.push_back(
            channel.send(bytes_of(message), context.slot_of(rank), Channel::planning_stream));
    channel.wait_all(requests.data(), requests.size());
    check(channel.take_status());
}

Transport::Messages exchange_plans(const Exchange &exchange, CollectiveContext &context,
                                   const Transport::Messages &outgoing,
                                   const std::vector<int> &senders) {
    Transport::Messages lengths;
    Transport::Messages incoming;
    for (const auto &[rank, message] : outgoing)
        lengths[rank] = {count_of(message)};
    for (const int rank : senders)
        incoming[rank] = {0};
    swap_messages(exchange, context, lengths, incoming);
    for (auto &entry : incoming)
        entry.second.resize(entry.second.front());
    swap_messages(exchange, context, outgoing, incoming);
    return incoming;
}

Buffer block_in(const NeighbourBlocks &blocks, const Buffer &origin, int block) {
    return origin.part(blocks.place_of(block), blocks.count_of(block));
}

} // namespace

Neighbourhood::Neighbourhood(const Exchange &exchange, CollectiveContext &context,
                             std::vector<int> sources, std::vector<int> destinations, int limit)
    : context_(context), self_(exchange.rank()), sources_(std::move(sources)),
      destinations_(std::move(destinations)), limit_(limit) {
    std::map<int, int> seen;
    for (const int rank : destinations_)
        ordinals_.push_back(seen[rank]++);
    const auto stages = plan_combining(
        sources_, destinations_,
        {.rank = self_,
         .exchange =
             [&](const Transport::Messages &outgoing, const std::vector<int> &senders) {
                 return exchange_plans(exchange, context, outgoing, senders);
             },
         .is_near = [&](int rank) { return context.is_on_this_node(context.slot_of(rank)); }});
    build(by_edge_, false, stages);
    build(by_source_, true, stages);
    items_.resize(by_edge_.items.size());
    direct_sends_.reserve(destinations_.size());
}

int Neighbourhood::Schedule::item_of(const Block &block) {
    return items.try_emplace(by_source ? Block{block.source, 0, 0} : block, count_of(items))
        .first->second;
}

std::size_t Neighbourhood::capacity(const Message &message) const {
    return message.items.size() * (sizeof(int) + limit_);
}

void Neighbourhood::build(Schedule &schedule, bool by_source, const std::vector<Stage> &stages) {
    schedule.by_source = by_source;
    for (std::size_t i = 0; i < destinations_.size(); i++)
        schedule.own.push_back(schedule.item_of({self_, destinations_[i], ordinals_[i]}));
    const auto messages_of = [&](const Deliveries &deliveries) {
        std::vector<Message> messages;
        for (const auto &[rank, blocks] : deliveries) {
            Message &message = messages.emplace_back(
                Message{.peer = context_.slot_of(rank), .offset = schedule.bytes});
            for (const Block &block : blocks)
                if (const int item = schedule.item_of(block);
                    !by_source || !contains(message.items, item))
                    message.items.push_back(item);
            schedule.bytes += capacity(message);
        }
        return messages;
    };
    for (const Stage &stage : stages)
        schedule.steps.push_back(
            {.sends = messages_of(stage.sends), .receives = messages_of(stage.receives)});
}

bool Neighbourhood::is_worthwhile(const Exchange &exchange) const {
    if (exchange.greatest(by_edge_.bytes > most_message_memory) != 0)
        return false;
    struct {
        std::int64_t plain;
        std::int64_t combined;
    } messages{};
    for (const int rank : destinations_) {
        messages.plain += rank >= 0 ? 1 : 0;
        messages.combined += rank == self_ ? 1 : 0;
    }
    for (const Step &step : by_edge_.steps)
        messages.combined += count_of(step.sends);
    check(RR_MPI(Allreduce)(MPI_IN_PLACE, &messages, 2, MPI_INT64_T, MPI_SUM, exchange.comm()));
    return 10 * messages.combined < 7 * messages.plain;
}

void Neighbourhood::prepare(Form form, const std::vector<int> &matches) {
    if (!memory_)
        memory_.reset(new char[by_edge_.bytes]);
    const Schedule &schedule = schedule_of(form);
    std::vector<Arrival> &arrivals = arrivals_[form];
    for (int block = 0; block < count_of(sources_); block++) {
        const int source = sources_[block];
        const Block edge =
            schedule.by_source ? Block{source, 0, 0} : Block{source, self_, matches[block]};
        if (source >= 0)
            arrivals.push_back({.block = block,
                                .ordinal = edge.ordinal,
                                .item = source == self_ ? -1 : schedule.items.at(edge)});
    }
    std::stable_sort(arrivals.begin(), arrivals.end(),
                     [](const Arrival &a, const Arrival &b) { return a.ordinal < b.ordinal; });
}

// Each block's sender decides how it goes, and the receiver learns that from the combined message.
// So no two ranks need agree on sizes.
void Neighbourhood::offer(const Schedule &schedule, const NeighbourBlocks &out,
                          const Buffer &origin) {
    for (int i = 0; i < count_of(destinations_); i++) {
        if (destinations_[i] < 0)
            continue;
        const Buffer block = block_in(out, origin, i);
        const bool goes_direct = block.bytes() > limit_ || is_device_memory(block.base);
        items_[schedule.own[i]] = {.own_block = i,
                                   .packed = nullptr,
                                   .length =
                                       goes_direct ? direct : static_cast<int>(block.bytes())};
        if (goes_direct || destinations_[i] == self_)
            direct_sends_.push_back(context_.channel.send(block, context_.slot_of(destinations_[i]),
                                                          Channel::direct_stream));
    }
}

void Neighbourhood::send(Message &message, const NeighbourBlocks &out, const Buffer &origin) {
    Channel &channel = context_.channel;
    char *const start = &memory_[message.offset];
    char *next = start;
    for (const int index : message.items) {
        const Item &item = items_[index];
        std::memcpy(next, &item.length, sizeof(int));
        next += sizeof(int);
        if (item.length > 0 && item.own_block >= 0)
            channel.pack(block_in(out, origin, item.own_block), next);
        else if (item.length > 0)
            std::memcpy(next, item.packed, item.length);
        next += std::max(item.length, 0);
    }
    message.request =
        channel.send(channel.bytes(start, next - start), message.peer, Channel::combined_stream);
}

void Neighbourhood::open(Message &message) {
    context_.channel.wait(message.request);
    const char *next = &memory_[message.offset];
    for (const int index : message.items) {
        Item item{.own_block = -1, .packed = next + sizeof(int), .length = 0};
        std::memcpy(&item.length, next, sizeof(int));
        item.length = std::min(item.length, limit_); // after a failed receive, it could be anything
        next = item.packed + std::max(item.length, 0);
        items_[index] = item;
    }
}

void Neighbourhood::deliver(Form form, const NeighbourBlocks &in) {
    const Datatype type(in.type);
    const Buffer origin(in.base, 0, type);
    for (const Arrival &arrival : arrivals_[form]) {
        const Buffer block = block_in(in, origin, arrival.block);
        if (arrival.item < 0 || items_[arrival.item].length < 0)
            context_.channel.receive_now(block, context_.slot_of(sources_[arrival.block]),
                                         Channel::direct_stream);
        else
            context_.channel.unpack(items_[arrival.item].packed, items_[arrival.item].length,
                                    block);
    }
}

int Neighbourhood::run(Form form, const NeighbourBlocks &out, const NeighbourBlocks &in) {
    Channel &channel = context_.channel;
    Schedule &schedule = schedule_of(form);
    const Datatype out_type(out.type);
    const Buffer origin(out.base, 0, out_type);
    for (Step &step : schedule.steps)
        for (Message &message : step.receives)
            message.request = channel.receive(
                channel.bytes(&memory_[message.offset], static_cast<MPI_Count>(capacity(message))),
                message.peer, Channel::combined_stream);
    offer(schedule, out, origin);
    for (Step &step : schedule.steps) {
        for (Message &message : step.sends)
            send(message, out, origin);
        for (Message &message : step.receives)
            open(message);
    }
    deliver(form, in);
    for (Step &step : schedule.steps)
        for (Message &message : step.sends)
            channel.wait(message.request);
    channel.wait_all(direct_sends_.data(), direct_sends_.size());
    direct_sends_.clear();
    return channel.take_status();
}

} // namespace radixrank
