// A cluster's switches and cables.
#pragma once

#include "core/network/tiers.hpp"

#include <map>

namespace radixrank {

struct Network {
    struct Link {
        int to = 0;
        int port = 0;     // at this end
        double speed = 1; // in any one unit
    };

    // A switch, or one port of a host.
    struct Device {
        std::string name;
        bool is_switch = false;
        int height = 0; // of a switch above the hosts, if the file says
        int lid = 0;    // InfiniBand's address
        std::string guid = {};
        std::vector<Link> links = {};
    };

    void connect(int a, int b, double speed = 1);

    // If the switches are not all connected, adds one above the highest of each part.
    void join_separate_parts();

    // For each host its devices, the first adapter first. Throws if a host is not there.
    std::vector<std::vector<int>> devices_of(const Words &hosts) const;

    // Hosts share a switch of tier N if switches up to N above them join them. A link between two
    // switches of one height, as between a dragonfly's groups, counts for the tier above.
    SwitchTiers tiers_of(const Words &hosts) const;

    std::string source; // the value of NETWORK, for messages
    std::vector<Device> devices;
    int added_top = -1;     // the switch that join_separate_parts added
    bool is_slurms = false; // it has Slurm's names for the nodes, which need not be the hosts'
    std::string warning;    // about how the file was read
    std::string cure_for_missing_host;
};

} // namespace radixrank
