// The path between each two of a job's nodes.
#pragma once

#include "core/network/network.hpp"

namespace radixrank {

// Holds the next link for each switch and destination, not the paths, which are many more.
struct Routes {
    // Follows the forwarding tables at `tables_path`. If that is empty, it takes shortest paths and
    // spreads the destinations over equal ones. Throws unless all the hosts reach each other.
    static Routes of(const Network &network, const std::vector<std::string> &hosts,
                     const std::string &tables_path);

    int nodes() const { return static_cast<int>(uplinks.size()); }
    int links() const { return static_cast<int>(heads.size()); }

    template <class Visit>
    void walk(int from, int to, Visit visit) const {
        if (uplinks[from] == uplinks[to])
            return;
        for (int link = uplinks[from];;
             link = next[static_cast<std::size_t>(heads[link]) * nodes() + to]) {
            visit(link);
            if (heads[link] < 0)
                return;
        }
    }

    // Each direction of a cable is a link.
    std::vector<int> uplinks;       // by node
    std::vector<int> heads;         // by link: the switch that it enters, or -1 for a node
    std::vector<double> slownesses; // by link: 1 for the fastest
    std::vector<int> next;          // by switch and node
    bool are_assumed = false;       // shortest paths, for want of forwarding tables
};

} // namespace radixrank
