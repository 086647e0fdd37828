#include "core/collective/combining.hpp"

#include "core/base/text.hpp"

#include <set>

namespace radixrank {
namespace {

using Messages = Transport::Messages;

constexpr int rounds = 3;
constexpr int proposals = 8;
constexpr int least_saving = 4; // a partnership costs two messages

template <class Item>
std::vector<int> keys_of(const std::map<int, Item> &items) {
    std::vector<int> keys;
    for (const auto &entry : items)
        keys.push_back(entry.first);
    return keys;
}

Messages messages_from(const Deliveries &deliveries) {
    Messages outgoing;
    for (const auto &[peer, blocks] : deliveries) {
        auto &message = outgoing[peer];
        for (const Block &block : blocks)
            message.insert(message.end(), {block.source, block.destination, block.ordinal});
    }
    return outgoing;
}

Deliveries deliveries_in(const Messages &outgoing) {
    Deliveries deliveries;
    for (const auto &[peer, message] : outgoing)
        for (std::size_t i = 0; i + 2 < message.size(); i += 3)
            deliveries[peer].push_back({message[i], message[i + 1], message[i + 2]});
    return deliveries;
}

class Planner {
public:
    Planner(const std::vector<int> &sources, const std::vector<int> &destinations,
            const Transport &transport)
        : transport_(transport) {
        for (const int rank : destinations)
            if (rank >= 0 && rank != transport.rank)
                held_[rank].push_back({transport.rank, rank, count_of(held_[rank])});
        const std::set<int> distinct(sources.begin(), sources.end());
        for (const int rank : distinct)
            if (rank >= 0 && rank != transport.rank)
                holders_.push_back(rank);
    }

    std::vector<Stage> run() {
        std::vector<Stage> stages;
        for (int round = 0; round < rounds; round++) {
            Messages outgoing;
            for (const int holder : holders_)
                outgoing[holder] = holders_;
            const Messages common = transport_.exchange(outgoing, keys_of(held_));
            const auto destinations = keys_of(held_);
            if (const int partner = find_partner(common); partner >= 0)
                stages.push_back(share_with(partner, common));
            else
                transport_.exchange({}, {});
            tell_destinations(destinations);
        }
        stages.push_back(
            {.sends = held_,
             .receives = deliveries_in(transport_.exchange(messages_from(held_), holders_))});
        return stages;
    }

private:
    // `common` has, for each destination, all who hold blocks for it. Each side works out the same
    // merit for a partnership, so the best that is left is always mutual, and proposals settle
    // fast.
    int find_partner(const Messages &common) const {
        std::map<int, int> savings;
        for (const auto &[destination, holders] : common) {
            savings[destination]++; // its own blocks go in the same message
            for (const int holder : holders)
                savings[holder]++;
        }
        for (const int holder : holders_)
            savings[holder]++;
        std::map<int, std::pair<int, int>> merits;
        for (const auto &[rank, saving] : savings)
            if (rank != transport_.rank && saving >= least_saving)
                merits[rank] = {saving * (transport_.is_near(rank) ? 2 : 1),
                                -(rank ^ transport_.rank)};

        constexpr int taken = -1;
        int partner = -1;
        for (int attempt = 0; attempt <= proposals; attempt++) {
            const bool done = partner >= 0 || attempt == proposals || merits.empty();
            const int choice = done ? taken
                                    : std::max_element(merits.begin(), merits.end(),
                                                       [](const auto &a, const auto &b) {
                                                           return a.second < b.second;
                                                       })
                                          ->first;
            Messages outgoing;
            for (const auto &entry : merits)
                outgoing[entry.first] = {choice};
            for (const auto &[rank, message] : transport_.exchange(outgoing, keys_of(merits))) {
                if (rank == choice && message.front() == transport_.rank)
                    partner = rank;
                if (done || message.front() == taken)
                    merits.erase(rank);
            }
        }
        return partner;
    }

    Stage share_with(int partner, const Messages &common) {
        std::vector<int> shared;
        for (const auto &[destination, holders] : common)
            if (std::binary_search(holders.begin(), holders.end(), partner))
                shared.push_back(destination);
        const auto half = shared.begin() + count_of(shared) / 2;
        shared.erase(transport_.rank < partner ? shared.begin() : half,
                     transport_.rank < partner ? half : shared.end());
        shared.push_back(partner);
        Stage stage;
        auto &given = stage.sends[partner];
        for (const int destination : shared)
            if (const auto entry = held_.extract(destination))
                given.insert(given.end(), entry.mapped().begin(), entry.mapped().end());
        stage.receives = deliveries_in(transport_.exchange(messages_from(stage.sends), {partner}));
        for (const auto &entry : stage.receives)
            for (const Block &block : entry.second)
                if (block.destination != transport_.rank)
                    held_[block.destination].push_back(block);
        if (given.empty())
            stage.sends.clear();
        return stage;
    }

    void tell_destinations(const std::vector<int> &destinations) {
        Messages outgoing;
        for (const int rank : destinations)
            outgoing[rank] = {static_cast<int>(held_.count(rank))};
        const Messages answers = transport_.exchange(outgoing, holders_);
        holders_.clear();
        for (const auto &[rank, message] : answers)
            if (message.front() != 0)
                holders_.push_back(rank);
    }

    const Transport &transport_;
    Deliveries held_;          // by destination
    std::vector<int> holders_; // of blocks for this process, ascending
};

} // namespace

std::vector<Stage> plan_combining(const std::vector<int> &sources,
                                  const std::vector<int> &destinations,
                                  const Transport &transport) {
    return Planner(sources, destinations, transport).run();
}

} // namespace radixrank
