#include "core/topology/node_topology.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"

#include <hwloc.h>

#include <map>

namespace radixrank {
namespace {

using Objects = std::vector<hwloc_obj_t>;

Objects objects_at(hwloc_topology_t topology, int depth) {
    Objects objects;
    for (hwloc_obj_t object = hwloc_get_obj_by_depth(topology, depth, 0); object;
         object = object->next_cousin)
        objects.push_back(object);
    return objects;
}

// In the order of part_names. Of several levels of groups, the outermost and innermost count.
std::array<Objects, part_names.size()> parts_of(hwloc_topology_t topology) {
    const auto typed = [&](hwloc_obj_type_t type) {
        return objects_at(topology, hwloc_get_type_depth(topology, type));
    };
    std::vector<int> groups;
    for (int depth = 0; depth < hwloc_topology_get_depth(topology); depth++)
        if (hwloc_get_depth_type(topology, depth) == HWLOC_OBJ_GROUP)
            groups.push_back(depth);
    return {typed(HWLOC_OBJ_PACKAGE),
            typed(HWLOC_OBJ_DIE),
            typed(HWLOC_OBJ_NUMANODE),
            typed(HWLOC_OBJ_L3CACHE),
            groups.empty() ? Objects() : objects_at(topology, groups.front()),
            groups.size() < 2 ? Objects() : objects_at(topology, groups.back()),
            typed(HWLOC_OBJ_L2CACHE),
            typed(HWLOC_OBJ_L1CACHE),
            typed(HWLOC_OBJ_CORE),
            typed(HWLOC_OBJ_PU)};
}

// NUMA nodes may overlap (high-bandwidth or expansion memory), so the smallest holder wins, and
// the first of equals.
int holder_of(hwloc_const_cpuset_t binding, const Objects &objects) {
    int holder = Location::absent;
    for (int i = 0; i < count_of(objects); i++) {
        const hwloc_const_cpuset_t cpus = objects[i]->cpuset;
        if (!hwloc_bitmap_intersects(binding, cpus))
            continue;
        if (!hwloc_bitmap_isincluded(binding, cpus))
            holder = holder < 0 ? Location::spanning : holder;
        else if (holder < 0 ||
                 hwloc_bitmap_weight(cpus) < hwloc_bitmap_weight(objects[holder]->cpuset))
            holder = i;
    }
    return holder;
}

} // namespace

NodeTopology::NodeTopology(bool with_devices) {
    // An application's own hwloc comes first in the process, and 1.x has other structures.
    if (hwloc_get_api_version() >> 16 != HWLOC_API_VERSION >> 16)
        throw Error("the program brings an hwloc of another major version than radixrank's.",
                    "Set RADIXRANK_HIERARCHY and RADIXRANK_BASE=launcher, which need no hwloc.",
                    Fault::system);
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0)
        throw std::bad_alloc();
    topology_.reset(topology, hwloc_topology_destroy);
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    if (with_devices)
        hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
}

bool NodeTopology::load() { return hwloc_topology_load(topology_.get()) == 0; }

NodeTopology NodeTopology::this_host(bool with_devices) {
    NodeTopology node(with_devices);
    // The first visits every core, and Linux tells all that it would find. The others start a GPU
    // runtime, which would then be deaf to its visible-devices variable.
    for (const char *component : {"x86", "cuda", "opencl", "levelzero", "gl"})
        if (with_devices || component[0] == 'x')
            hwloc_topology_set_components(node.topology_.get(),
                                          HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, component);
    if (!node.load())
        throw Error("hwloc cannot read this node's hardware.",
                    "Check that lstopo works there, or set RADIXRANK_HIERARCHY and "
                    "RADIXRANK_BASE=launcher, which need no hwloc.",
                    Fault::system);
    node.is_this_host_ = true;
    return node;
}

NodeTopology NodeTopology::from_xml(const std::string &path) {
    const std::string xml(trim(read_text_file(path, 32 * mebibyte)));
    NodeTopology node(true);
    if (hwloc_topology_set_xmlbuffer(node.topology_.get(), xml.c_str(), count_of(xml) + 1) != 0 ||
        !node.load())
        throw Error(quote(path) + " is not a topology that this hwloc can read.",
                    "Write one on a compute node with: lstopo node.xml");
    return node;
}

NodeTopology NodeTopology::synthetic(const std::string &description) {
    NodeTopology node(false);
    if (hwloc_topology_set_synthetic(node.topology_.get(), description.c_str()) != 0 ||
        !node.load())
        throw Error(quote(description) + " does not describe a machine.",
                    "Write, for example, package:2 core:4 pu:2.");
    return node;
}

std::vector<Location> NodeTopology::locate(const std::vector<CpuSet> &bindings) const {
    const auto parts = parts_of(topology_.get());
    const auto present = CpuSet::of_bitmap(hwloc_topology_get_topology_cpuset(topology_.get()));
    std::map<CpuSet, Location> known;
    std::vector<Location> locations;
    for (const auto &binding : bindings) {
        const auto [entry, fresh] = known.try_emplace(binding);
        Location &location = entry->second;
        if (fresh) {
            const CpuSet cpus = binding & present;
            location.binding = count_of(known) - 1;
            for (std::size_t kind = 0; kind < parts.size(); kind++)
                location.parts[kind] = holder_of(cpus.bitmap(), parts[kind]);
        }
        locations.push_back(location);
    }
    return locations;
}

std::vector<CpuSet> NodeTopology::cores() const {
    hwloc_topology_t topology = topology_.get();
    const CpuSet usable = usable_threads();
    std::vector<CpuSet> cores;
    for (hwloc_obj_t core :
         objects_at(topology, hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE)))
        if (const CpuSet threads = CpuSet::of_bitmap(core->cpuset) & usable; !threads.empty())
            cores.push_back(threads);
    return cores;
}

NodeTopology NodeTopology::limited_to(const CpuSet &cpus) const {
    NodeTopology node = *this;
    node.limit_ = cpus & usable_threads();
    return node;
}

CpuSet NodeTopology::usable_threads() const {
    return limit_ ? *limit_ : CpuSet::of_bitmap(hwloc_topology_get_allowed_cpuset(topology_.get()));
}

bool NodeTopology::has_forbidden_threads() const {
    return !usable_threads().includes(
        CpuSet::of_bitmap(hwloc_topology_get_topology_cpuset(topology_.get())));
}

std::vector<CpuSet> NodeTopology::threads_by_part(std::string_view part) const {
    const auto all = cores();
    const auto locations = locate(all);
    std::map<int, CpuSet> by_index;
    for (std::size_t core = 0; core < all.size(); core++)
        if (const int index = locations[core].part(part); index >= 0)
            by_index[index] |= all[core];
    std::vector<CpuSet> parts;
    for (const auto &entry : by_index)
        parts.push_back(entry.second);
    return parts;
}

CpuSet NodeTopology::threads_near(hwloc_obj_t device) const {
    return CpuSet::of_bitmap(hwloc_get_non_io_ancestor_obj(topology_.get(), device)->cpuset);
}

std::vector<NetworkCard> NodeTopology::network_cards() const {
    std::vector<NetworkCard> cards;
    for (hwloc_obj_t device = nullptr; (device = hwloc_get_next_pcidev(topology_.get(), device));) {
        const auto &pci = device->attr->pcidev;
        NetworkCard card{.names = {},
                         .model = pci.vendor_id << 15 ^ pci.device_id,
                         .is_fabric = false,
                         .near = threads_near(device)};
        for (hwloc_obj_t child = device->io_first_child; child; child = child->next_sibling) {
            const auto type = child->attr->osdev.type;
            if (child->type != HWLOC_OBJ_OS_DEVICE || !child->name ||
                (type != HWLOC_OBJ_OSDEV_NETWORK && type != HWLOC_OBJ_OSDEV_OPENFABRICS))
                continue;
            const std::string name = child->name;
            card.names.push_back(name);
            if (starts_with(name, "hsn")) // hwloc does not list Slingshot's own name for it
                card.names.push_back("cxi" + name.substr(3));
            card.is_fabric = card.is_fabric || type == HWLOC_OBJ_OSDEV_OPENFABRICS ||
                             starts_with(name, "hs") || starts_with(name, "bxi");
        }
        if (!card.names.empty())
            cards.push_back(card);
    }
    return cards;
}

} // namespace radixrank
