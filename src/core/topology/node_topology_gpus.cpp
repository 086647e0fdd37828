// Finds the GPUs among hwloc's PCI devices. Each is one device, however many libraries list it.
#include "core/base/text.hpp"
#include "core/topology/node_topology.hpp"

#include <hwloc.h>

#include <optional>

namespace radixrank {
namespace {

struct Card {
    hwloc_obj_t device;
    Vendor vendor;
    std::string uuid = {};
    int number = -1;     // as a compute library counts it
    bool listed = false; // by such a library
};

std::optional<Card> card_of(hwloc_obj_t device) {
    const auto &pci = device->attr->pcidev;
    const bool display = pci.class_id >> 8 == 0x03;
    // Intel's integrated graphics are VGA controllers; its data-centre GPUs are not.
    const bool known = pci.vendor_id == 0x10de || pci.vendor_id == 0x1002 ||
                       (pci.vendor_id == 0x8086 && pci.class_id == 0x0380);
    if (!known || !(display || (pci.class_id == 0x1200 && pci.vendor_id == 0x1002)))
        return std::nullopt;
    Card card{.device = device,
              .vendor = pci.vendor_id == 0x10de   ? Vendor::nvidia
                        : pci.vendor_id == 0x1002 ? Vendor::amd
                                                  : Vendor::intel};
    for (hwloc_obj_t child = device->io_first_child; child; child = child->next_sibling) {
        const std::string_view name = child->name ? child->name : "";
        for (const std::string_view prefix : {"nvml", "rsmi", "ze", "cuda", "opencl"}) {
            if (!starts_with(name, prefix))
                continue;
            card.listed = true;
            const auto number = parse_unsigned(name.substr(prefix.size()), 1024);
            if (number && prefix != "cuda") // CUDA counts only the visible ones
                card.number = static_cast<int>(*number);
        }
        if (const char *uuid = hwloc_obj_get_info_by_name(child, "NVIDIAUUID"))
            card.uuid = uuid;
    }
    return card;
}

// A board's own VGA chip, or a display card of another make, is not one of them.
std::vector<Card> cards_of(hwloc_topology_t topology) {
    std::vector<Card> cards;
    for (hwloc_obj_t device = nullptr; (device = hwloc_get_next_pcidev(topology, device));)
        if (const auto card = card_of(device))
            cards.push_back(*card);
    const auto worth = [](const Card &card) {
        return std::tuple(card.listed, card.device->attr->pcidev.class_id != 0x0300,
                          -static_cast<int>(card.vendor));
    };
    const auto place = [](const Card &card) {
        const auto &pci = card.device->attr->pcidev;
        return std::tuple(card.number, pci.domain, pci.bus, pci.dev, pci.func);
    };
    std::sort(cards.begin(), cards.end(), [&](const Card &a, const Card &b) {
        return worth(a) != worth(b) ? worth(a) > worth(b) : place(a) < place(b);
    });
    while (!cards.empty() && worth(cards.back()) != worth(cards.front()))
        cards.pop_back();
    return cards;
}

// From 0 for one device up to 1 for two that share only the machine.
double tree_distance(hwloc_obj_t a, hwloc_obj_t b) {
    std::vector<hwloc_obj_t> above;
    for (; a; a = a->parent)
        above.push_back(a);
    while (!contains(above, b))
        b = b->parent;
    return static_cast<double>(std::find(above.begin(), above.end(), b) - above.begin()) /
           static_cast<double>(above.size() - 1);
}

// NVLink, Infinity Fabric or Xe Link, in MB/s; 0 where there is none.
double link_speed(hwloc_topology_t topology, hwloc_obj_t a, hwloc_obj_t b) {
    for (const char *name : {"NVLinkBandwidth", "XGMIBandwidth", "XeLinkBandwidth"}) {
        unsigned count = 1;
        hwloc_distances_s *matrix = nullptr;
        if (hwloc_distances_get_by_name(topology, name, &count, &matrix, 0) != 0 || count == 0)
            continue;
        double speed = 0;
        for (unsigned i = 0; i < matrix->nbobjs; i++)
            for (unsigned j = 0; j < matrix->nbobjs; j++)
                if (matrix->objs[i]->parent == a && matrix->objs[j]->parent == b)
                    speed = static_cast<double>(matrix->values[i * matrix->nbobjs + j]);
        hwloc_distances_release(topology, matrix);
        return speed;
    }
    return 0;
}

} // namespace

std::vector<Gpu> NodeTopology::gpus() const {
    constexpr double pci_speed = 16000;
    const auto cards = cards_of(topology_.get());
    std::vector<Gpu> gpus;
    for (const Card &card : cards) {
        const hwloc_const_cpuset_t cpus =
            hwloc_get_non_io_ancestor_obj(topology_.get(), card.device)->cpuset;
        std::vector<int> ids;
        for (int id = hwloc_bitmap_first(cpus); id >= 0; id = hwloc_bitmap_next(cpus, id))
            ids.push_back(id);
        Gpu gpu{.vendor = card.vendor, .location = locate({CpuSet(ids)}).front(), .id = card.uuid};
        if (gpu.id.empty())
            gpu.id = std::to_string(card.number >= 0 ? card.number : count_of(gpus));
        for (const Card &other : cards) {
            const double speed = link_speed(topology_.get(), card.device, other.device);
            gpu.distances.push_back(&other == &card ? 0
                                    : speed > 0
                                        ? 0.5 * std::min(pci_speed / speed, 1.0)
                                        : 0.5 + 0.5 * tree_distance(card.device, other.device));
        }
        gpus.push_back(gpu);
    }
    return gpus;
}

} // namespace radixrank
