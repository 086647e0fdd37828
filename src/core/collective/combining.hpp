// Message combining for neighbourhood collectives (Mirsadeghi, 2017, chapter 6). Two processes with
// common destinations become partners, and each sends both their blocks to half of those. No
// process ever sees more of the graph than its neighbours' neighbours.
//
// Unlike in the thesis, a combined message may be combined again in the next round: pairs alone
// can never halve the messages.
#pragma once

#include <functional>
#include <map>
#include <tuple>
#include <vector>

namespace radixrank {

// What travels along one edge of the graph.
struct Block {
    int source;
    int destination;
    int ordinal; // among the edges between those two

    bool operator<(const Block &other) const {
        return std::tie(source, destination, ordinal) <
               std::tie(other.source, other.destination, other.ordinal);
    }
};

// By peer.
using Deliveries = std::map<int, std::vector<Block>>;

// One message to or from each peer. A stage needs the ones before it.
struct Stage {
    Deliveries sends;
    Deliveries receives;
};

// How the processes talk while they plan.
struct Transport {
    using Messages = std::map<int, std::vector<int>>;

    int rank;
    // Sends the outgoing messages, and returns a message from each of the senders. All
    // processes call it equally often, so it may be collective.
    std::function<Messages(const Messages &outgoing, const std::vector<int> &senders)> exchange;
    // Whether a process is on this one's node.
    std::function<bool(int rank)> is_near;
};

// Collective. The lists may repeat a rank; negative ranks stand for nobody.
std::vector<Stage> plan_combining(const std::vector<int> &sources,
                                  const std::vector<int> &destinations, const Transport &transport);

} // namespace radixrank
