// One node's hardware, through hwloc.
#pragma once

#include "core/base/text.hpp"
#include "core/topology/cpu_set.hpp"
#include "core/topology/gpu.hpp"

#include <memory>

struct hwloc_obj;
struct hwloc_topology;

namespace radixrank {

struct NetworkCard {
    Words names;            // as the system knows it: mlx5_0 and ib0
    int model = 0;          // PCI's numbers for the vendor and the device
    bool is_fabric = false; // of InfiniBand, Omni-Path, Slingshot or the like
    CpuSet near;
};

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

    // The same node, of which a job may use only `cpus`.
    NodeTopology limited_to(const CpuSet &cpus) const;

    // The hardware threads that jobs may use, and whether a cgroup keeps them from any others.
    CpuSet usable_threads() const;
    bool has_forbidden_threads() const;

    // Those with usable threads. NUMA domains do not overlap: memory beside a domain's is left out.
    std::vector<CpuSet> sockets() const { return threads_by_part("socket"); }
    std::vector<CpuSet> numa_domains() const { return threads_by_part("numa"); }

    GpuInventory gpu_inventory() const;

    // What the vendor's runtime counts with no variable set, in its order.
    std::vector<Gpu> gpus() const { return usable_gpus(gpu_inventory(), {}); }

    std::vector<NetworkCard> network_cards() const;

private:
    explicit NodeTopology(bool with_devices);
    bool load();
    std::vector<CpuSet> threads_by_part(std::string_view part) const;
    CpuSet threads_near(hwloc_obj *device) const;

    std::shared_ptr<hwloc_topology> topology_;
    std::optional<CpuSet> limit_;
    bool is_this_host_ = false;
};

} // namespace radixrank
