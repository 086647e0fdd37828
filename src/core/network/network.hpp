// A cluster's switches and cables.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace radixrank {

// By tier, outermost first, and by node: a number that is equal for nodes under one switch.
using SwitchTiers = std::vector<std::vector<int>>;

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

    // Slurm's topology.conf or topology.yaml, or the output of ibnetdiscover.
    static Network read(const std::string &path);

    // For each host its devices, the first adapter first. A domain and letter case do not count.
    // Throws if a host is not there.
    std::vector<std::vector<int>> devices_of(const std::vector<std::string> &hosts) const;

    // Hosts share a switch of tier N if switches up to N above them join them.
    SwitchTiers tiers_of(const std::vector<std::string> &hosts) const;

    std::string path;
    std::vector<Device> devices;
};

// From each node's SLURM_TOPOLOGY_ADDR and SLURM_TOPOLOGY_ADDR_PATTERN, with a blank between.
// Nothing unless all nodes have them.
SwitchTiers tiers_from_addresses(const std::vector<std::string> &addresses);

} // namespace radixrank
