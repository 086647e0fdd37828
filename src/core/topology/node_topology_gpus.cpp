// Finds the GPUs among hwloc's PCI devices, with the help of the vendors' libraries if hwloc has
// asked them, and of the drivers if the node is this one.
#include "core/base/text.hpp"
#include "core/base/variables.hpp"
#include "core/topology/gpu_drivers.hpp"
#include "core/topology/node_topology.hpp"

#include <hwloc.h>

namespace radixrank {
namespace {

// A card's device as a library or the driver lists it.
struct CardPart {
    int number = -1; // in that list
    std::string uuid = {};
};

struct Card {
    hwloc_obj_t device;
    Vendor vendor;
    std::vector<CardPart> parts = {};
    bool is_listed = false;   // by any compute library
    bool is_numbered = false; // by one that lists all that the process may open

    const auto &pci() const { return device->attr->pcidev; }
    bool is_vga() const { return pci().class_id == 0x0300; }
};

// Level Zero would say, but starting it makes it deaf to its variable.
int tiles_of(const Card &card) {
    static constexpr int with_two_tiles[] = {0x0bd0, 0x0bd5, 0x0bd6, 0x0bd7,
                                             0x0bd8}; // Max 1550 and 1350
    return card.vendor == Vendor::intel && contains(with_two_tiles, card.pci().device_id) ? 2 : 1;
}

void add_listings(Card &card) {
    for (hwloc_obj_t child = card.device->io_first_child; child; child = child->next_sibling) {
        const std::string_view name = child->name ? child->name : "";
        card.is_listed = card.is_listed || starts_with(name, "cuda") || starts_with(name, "opencl");
        for (const std::string_view prefix : {"nvml", "rsmi", "ze"}) {
            const auto number = starts_with(name, prefix)
                                    ? parse_unsigned(name.substr(prefix.size()), 1024)
                                    : std::nullopt;
            if (!number)
                continue;
            card.is_listed = card.is_numbered = true;
            CardPart part{.number = static_cast<int>(*number)};
            if (const char *uuid = hwloc_obj_get_info_by_name(child, "NVIDIAUUID"))
                part.uuid = uuid;
            if (const char *uuid = hwloc_obj_get_info_by_name(child, "AMDUUID"))
                part.uuid = std::string("GPU-") + uuid;
            // Where Level Zero lists whole cards, their tiles are their children.
            card.parts.insert(card.parts.end(), std::max(child->io_arity, 1U), part);
        }
    }
}

void use_driver(Card &card, const std::vector<DriverGpu> &from_driver) {
    const auto listed = std::exchange(card.parts, {});
    for (int number = 0; number < count_of(from_driver); number++) {
        const DriverGpu &gpu = from_driver[number];
        if (gpu.pci_domain == static_cast<int>(card.pci().domain) && gpu.pci_bus == card.pci().bus)
            card.parts.insert(
                card.parts.end(), tiles_of(card),
                {.number = card.vendor == Vendor::amd ? number : -1,
                 .uuid = gpu.uuid.empty() && !listed.empty() ? listed.front().uuid : gpu.uuid});
    }
    card.is_numbered = !card.parts.empty();
    card.is_listed = card.is_listed || (card.is_numbered && card.vendor != Vendor::intel);
}

std::vector<Card> cards_of(hwloc_topology_t topology, Vendor vendor,
                           const std::optional<std::vector<DriverGpu>> &from_driver) {
    const int vendor_id = vendor == Vendor::nvidia ? 0x10de
                          : vendor == Vendor::amd  ? 0x1002
                                                   : 0x8086;
    std::vector<Card> cards;
    for (hwloc_obj_t device = nullptr; (device = hwloc_get_next_pcidev(topology, device));) {
        Card card{.device = device, .vendor = vendor};
        const bool is_accelerator = card.pci().class_id == 0x1200 && vendor == Vendor::amd;
        if (card.pci().vendor_id != vendor_id ||
            (card.pci().class_id >> 8 != 0x03 && !is_accelerator))
            continue;
        add_listings(card);
        if (from_driver)
            use_driver(card, *from_driver);
        cards.push_back(card);
    }
    // AMD has made console chips, and Intel's processors have one; both are VGA controllers. So is
    // a card that a cgroup hides, but that is of the same model as one that is listed.
    const auto computes = [&](const Card &card) {
        return !card.is_vga() || vendor == Vendor::nvidia ||
               std::any_of(cards.begin(), cards.end(), [&](const Card &other) {
                   return other.is_listed && other.pci().device_id == card.pci().device_id;
               });
    };
    std::vector<Card> kept;
    std::copy_if(cards.begin(), cards.end(), std::back_inserter(kept), computes);
    return kept;
}

// Of a node with several vendors' cards, the best are those that are there to compute.
std::pair<bool, bool> worth_of(const std::vector<Card> &cards) {
    return {
        std::any_of(cards.begin(), cards.end(), [](const Card &card) { return card.is_listed; }),
        std::any_of(cards.begin(), cards.end(), [](const Card &card) { return !card.is_vga(); })};
}

// By the bus, except that those with numbers come in the order of these.
void sort_cards(std::vector<Card> &cards) {
    const auto address = [](const Card &card) {
        return std::tuple(card.pci().domain, card.pci().bus, card.pci().dev, card.pci().func);
    };
    std::sort(cards.begin(), cards.end(),
              [&](const Card &a, const Card &b) { return address(a) < address(b); });
    std::vector<Card> numbered;
    std::copy_if(cards.begin(), cards.end(), std::back_inserter(numbered),
                 [](const Card &card) { return card.is_numbered; });
    std::stable_sort(numbered.begin(), numbered.end(), [](const Card &a, const Card &b) {
        return a.parts.front().number < b.parts.front().number;
    });
    auto next = numbered.begin();
    for (Card &card : cards)
        if (card.is_numbered)
            card = *next++;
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

double distance_between(hwloc_topology_t topology, hwloc_obj_t a, hwloc_obj_t b) {
    constexpr double pci_speed = 16000;
    constexpr double within_a_card = 0.01;
    if (a == b)
        return within_a_card;
    const double speed = link_speed(topology, a, b);
    return speed > 0 ? 0.5 * std::min(pci_speed / speed, 1.0) : 0.5 + 0.5 * tree_distance(a, b);
}

} // namespace

GpuInventory NodeTopology::gpu_inventory() const {
    hwloc_topology_t topology = topology_.get();
    GpuInventory inventory;
    std::vector<Card> cards;
    for (const Vendor vendor : {Vendor::nvidia, Vendor::amd, Vendor::intel}) {
        auto from_driver =
            is_this_host_ ? gpus_from_driver(vendor, variable_text("HWLOC_FSROOT")) : std::nullopt;
        auto found = cards_of(topology, vendor, from_driver);
        // HWLOC_XMLFILE may describe another machine than the driver's.
        if (from_driver && !from_driver->empty() &&
            std::none_of(found.begin(), found.end(),
                         [](const Card &card) { return card.is_numbered; }) &&
            vendor != Vendor::intel) {
            from_driver.reset();
            found = cards_of(topology, vendor, from_driver);
        }
        if (!found.empty() && (cards.empty() || worth_of(found) > worth_of(cards))) {
            cards = found;
            inventory.is_from_driver = from_driver.has_value();
        }
    }
    sort_cards(cards);
    const auto numbered =
        std::find_if(cards.begin(), cards.end(), [](const Card &card) { return card.is_numbered; });
    const bool knows_reach = inventory.is_from_driver || numbered != cards.end();
    for (const Card &card : cards) {
        // A hidden card is taken to be partitioned like the others.
        const std::vector<CardPart> unlisted(numbered == cards.end() ? tiles_of(card)
                                                                     : numbered->parts.size());
        const CpuSet near = threads_near(card.device);
        for (const CardPart &part : card.is_numbered ? card.parts : unlisted)
            inventory.devices.push_back({.gpu = {.vendor = card.vendor,
                                                 .location = locate({near}).front(),
                                                 .id = part.uuid,
                                                 .distances = {},
                                                 .near = near},
                                         .card = static_cast<int>(&card - cards.data()),
                                         .is_reachable = card.is_numbered || !knows_reach});
    }
    for (auto &device : inventory.devices)
        for (const auto &other : inventory.devices)
            device.gpu.distances.push_back(
                &other == &device ? 0
                                  : distance_between(topology, cards[device.card].device,
                                                     cards[other.card].device));
    return inventory;
}

} // namespace radixrank
