// One node's hardware, through hwloc.
#pragma once

#include "core/topology/cpu_set.hpp"
#include "core/topology/gpu.hpp"

#include <memory>

struct hwloc_topology;

namespace radixrank {

class NodeTopology {
public:
    // The whole node, even from inside a cgroup that holds only a part of it.
    // Looking for devices takes time, so it is done only if asked for.
    static NodeTopology this_host(bool with_devices = false);
    // An lstopo export.
    static NodeTopology from_xml(const std::string &path);
    // hwloc's notation, such as "package:2 core:4 pu:2".
    static NodeTopology synthetic(const std::string &description);

    // The location of each process of this node, given its binding.
    std::vector<Location> locate(const std::vector<CpuSet> &bindings) const;

    // The threads of each core that jobs may use, in hwloc's logical order.
    std::vector<CpuSet> cores() const;

    // In the order of their vendor's numbers.
    std::vector<Gpu> gpus() const;

private:
    explicit NodeTopology(bool with_devices);
    bool load();

    std::shared_ptr<hwloc_topology> topology_;
};

} // namespace radixrank
