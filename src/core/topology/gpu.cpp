#include "core/topology/gpu.hpp"

#include "core/base/bytes.hpp"
#include "core/base/permutation.hpp"
#include "core/base/text.hpp"
#include "core/base/variables.hpp"
#include "core/launcher/launchers.hpp"

#include <cstdio>
#include <cstring>

namespace radixrank {
namespace {

// HIP applies the first of these that is set to what ROCR_VISIBLE_DEVICES leaves.
constexpr std::array inner_amd_variables = {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES",
                                            "GPU_DEVICE_ORDINAL"};
// SYCL and OpenMP apply this to what ZE_AFFINITY_MASK leaves, as in "level_zero:0,1".
constexpr const char *intel_selector = "ONEAPI_DEVICE_SELECTOR";

std::optional<std::string> value_in(const Variables &variables, const char *name) {
    const auto found = variables.find(name);
    return found == variables.end() ? std::nullopt : std::optional(found->second);
}

// Nothing unless the text is a list of numbers.
std::optional<std::vector<int>> device_numbers(std::string_view text) {
    std::vector<int> numbers;
    for (const auto item : split(text, ",")) {
        const auto number = parse_unsigned(item, 4096);
        if (!number)
            return std::nullopt;
        numbers.push_back(static_cast<int>(*number));
    }
    return numbers;
}

// A device as the runtime lists it.
struct ListedGpu {
    int device = 0; // of the inventory; for a whole card its first tile; -1 if that is not known
    std::string id;
    std::string part = {}; // tells apart the MIG instances of one card
};

class GpuChooser {
public:
    GpuChooser(const GpuInventory &inventory, const Variables &variables)
        : inventory_(inventory), devices_(inventory.devices), variables_(variables),
          vendor_(devices_.front().gpu.vendor),
          visible_(value_in(variables, visibility_variable(vendor_))),
          counts_cards_(vendor_ == Vendor::intel &&
                        upper(value_in(variables, "ZE_FLAT_DEVICE_HIERARCHY").value_or("")) ==
                            "COMPOSITE") {
        if (vendor_ == Vendor::intel && visible_ == "default")
            visible_.reset();
        granted_ = device_numbers(
            first_value(variables, column_of(schedulers(), &Scheduler::granted_gpus)));
    }

    std::vector<ListedGpu> usable() const {
        const std::vector<int> enumerated = enumerated_devices();
        std::vector<ListedGpu> listed = narrowed(visible(enumerated));
        // With no cgroup, only Slurm's numbers say which are the job's.
        if (granted_ && enumerated == numbered_devices())
            listed.erase(std::remove_if(listed.begin(), listed.end(),
                                        [&](const ListedGpu &gpu) {
                                            return gpu.device >= 0 && gpu.part.empty() &&
                                                   !is_granted(gpu.device);
                                        }),
                         listed.end());
        return listed;
    }

    // Empty unless the variable has Slurm's numbers of cards, where the runtime counts tiles.
    std::vector<int> tiles_meant_by_slurm() const {
        const auto cards = device_numbers(visible_.value_or(""));
        if (vendor_ != Vendor::intel || counts_cards_ || !granted_ || !cards ||
            (cards != granted_ && cards != sequence(count_of(*granted_))))
            return {};
        const auto each = std::count_if(devices_.begin(), devices_.end(),
                                        [](const auto &device) { return device.card == 0; });
        std::vector<int> tiles;
        for (const int card : *cards)
            for (int tile = 0; tile < each; tile++)
                tiles.push_back(card * static_cast<int>(each) + tile);
        return tiles;
    }

private:
    // Slurm numbers device files. A partition of an AMD card has one, and an Intel tile does not.
    bool is_granted(int device) const {
        return granted_ &&
               contains(*granted_, vendor_ == Vendor::intel ? devices_[device].card : device);
    }

    int number_on_node(int device) const { return counts_cards_ ? devices_[device].card : device; }

    std::vector<int> numbered_devices() const {
        std::vector<int> numbered;
        for (int device = 0; device < count_of(devices_); device++)
            if (device == 0 || number_on_node(device) != number_on_node(device - 1))
                numbered.push_back(device);
        return numbered;
    }

    // Inside a cgroup the variable counts from 0, whichever GPUs the job was given.
    bool is_renumbered() const {
        const auto numbers = device_numbers(visible_.value_or(""));
        const std::vector<int> all = numbered_devices();
        return !inventory_.is_from_driver && numbers &&
               *std::max_element(numbers->begin(), numbers->end()) <
                   std::count_if(
                       all.begin(), all.end(), [&](int device) { return is_granted(device); });
    }

    // What the runtime finds before it reads its variable.
    std::vector<int> enumerated_devices() const {
        const bool some_hidden =
            std::any_of(devices_.begin(), devices_.end(),
                        [](const auto &device) { return !device.is_reachable; });
        std::vector<int> found;
        for (const int device : numbered_devices())
            if (!some_hidden && granted_ && is_renumbered() ? is_granted(device)
                                                            : devices_[device].is_reachable)
                found.push_back(device);
        return found;
    }

    std::optional<ListedGpu> by_uuid(const std::string &id,
                                     const std::vector<int> &enumerated) const {
        const bool is_mig = starts_with(id, "MIG-");
        // The older name of an instance is MIG-GPU-UUID/GI/CI. The newer does not tell its card.
        const std::string uuid = lower(is_mig ? id.substr(4, id.find('/') - 4) : id);
        bool all_have_one = true;
        for (const int device : enumerated) {
            if (starts_with(lower(devices_[device].gpu.id), uuid))
                return ListedGpu{.device = device, .id = id, .part = is_mig ? id : ""};
            all_have_one = all_have_one && !devices_[device].gpu.id.empty();
        }
        return is_mig || !all_have_one
                   ? std::optional(ListedGpu{.device = -1, .id = id, .part = id})
                   : std::nullopt;
    }

    std::optional<ListedGpu> named(const std::string &id,
                                   const std::vector<int> &enumerated) const {
        if (vendor_ != Vendor::intel && (starts_with(id, "GPU-") || starts_with(id, "MIG-")))
            return by_uuid(id, enumerated);
        const auto numbers = device_numbers(replaced(id, ".", ","));
        if (!numbers || (numbers->size() > 1 && vendor_ != Vendor::intel))
            return std::nullopt;
        if (numbers->size() == 1)
            return numbers->front() < count_of(enumerated)
                       ? std::optional(ListedGpu{.device = enumerated[numbers->front()], .id = id})
                       : std::nullopt;
        // CARD.TILE
        std::vector<int> first_tiles;
        for (const int device : enumerated)
            if (first_tiles.empty() || devices_[device].card != devices_[first_tiles.back()].card)
                first_tiles.push_back(device);
        if (numbers->front() >= count_of(first_tiles))
            return std::nullopt;
        const int first = first_tiles[numbers->front()];
        const int tile = first + (*numbers)[1];
        return tile < count_of(devices_) && devices_[tile].card == devices_[first].card
                   ? std::optional(ListedGpu{.device = tile, .id = id})
                   : std::nullopt;
    }

    std::vector<ListedGpu> visible(const std::vector<int> &enumerated) const {
        std::vector<ListedGpu> listed;
        if (!visible_) {
            for (const int device : enumerated) {
                const std::string &uuid = devices_[device].gpu.id;
                // The partitions of an AMD card may share one UUID.
                const bool has_uuid = vendor_ == Vendor::nvidia && !uuid.empty();
                listed.push_back(
                    {.device = device, .id = has_uuid ? uuid : std::to_string(listed.size())});
            }
            return listed;
        }
        for (const auto id : split(*visible_, ",")) {
            const auto gpu = named(std::string(id), enumerated);
            const bool is_valid =
                gpu && std::none_of(listed.begin(), listed.end(), [&](const ListedGpu &other) {
                    return other.device == gpu->device && other.part == gpu->part;
                });
            if (gpu && is_valid)
                listed.push_back(*gpu);
            else if (vendor_ != Vendor::intel) // the others' lists end at a bad entry
                break;
        }
        return listed;
    }

    std::optional<std::string> inner_list() const {
        if (vendor_ == Vendor::intel) {
            const std::string selector = value_in(variables_, intel_selector).value_or("");
            const std::string list = selector.substr(selector.find(':') + 1);
            return device_numbers(list) ? std::optional(list) : std::nullopt;
        }
        // Slurm gives all of AMD's variables the same list, and means the same GPUs.
        for (const char *name : inner_amd_variables)
            if (const auto list = value_in(variables_, name); vendor_ == Vendor::amd && list)
                return list == visible_ ? std::nullopt : list;
        return std::nullopt;
    }

    std::vector<ListedGpu> narrowed(const std::vector<ListedGpu> &outer) const {
        const auto list = inner_list();
        if (!list)
            return outer;
        std::vector<ListedGpu> listed;
        for (const auto id : split(*list, ",")) {
            const auto chosen = std::find_if(outer.begin(), outer.end(), [&](const ListedGpu &gpu) {
                return starts_with(id, "GPU-")
                           ? gpu.device >= 0 &&
                                 starts_with(lower(devices_[gpu.device].gpu.id), lower(id))
                           : id == std::to_string(&gpu - outer.data());
            });
            if (chosen == outer.end() ||
                std::any_of(listed.begin(), listed.end(),
                            [&](const ListedGpu &gpu) { return gpu.id == chosen->id; }))
                break;
            listed.push_back(*chosen);
        }
        return listed;
    }

    const GpuInventory &inventory_;
    const std::vector<GpuInventory::Device> &devices_;
    const Variables &variables_;
    Vendor vendor_;
    std::optional<std::string> visible_;
    bool counts_cards_;                       // and not their tiles
    std::optional<std::vector<int>> granted_; // Slurm's numbers on the node
};

} // namespace

Variables gpu_variables_of_this_process() {
    Variables variables;
    Words names = column_of(schedulers(), &Scheduler::granted_gpus);
    names.insert(names.end(), {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                               "HIP_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK",
                               "ZE_FLAT_DEVICE_HIERARCHY", intel_selector});
    for (const std::string &name : names)
        if (const auto value = variable(name.c_str()))
            variables[name] = *value;
    return variables;
}

const char *visibility_variable(Vendor vendor) {
    return vendor == Vendor::nvidia ? "CUDA_VISIBLE_DEVICES"
           : vendor == Vendor::amd  ? "ROCR_VISIBLE_DEVICES"
                                    : "ZE_AFFINITY_MASK";
}

std::vector<Gpu> usable_gpus(const GpuInventory &inventory, const Variables &variables) {
    if (inventory.devices.empty())
        return {};
    const auto listed = GpuChooser(inventory, variables).usable();
    std::vector<Gpu> gpus;
    for (const ListedGpu &entry : listed) {
        Gpu gpu = inventory.devices[std::max(entry.device, 0)].gpu;
        const std::vector<double> distances = std::exchange(gpu.distances, {});
        if (entry.device < 0) {
            gpu.location.parts.fill(Location::absent);
            gpu.near = {};
        }
        gpu.id = entry.id;
        gpu.name = entry.part.empty() ? std::to_string(entry.device) : entry.part;
        for (const ListedGpu &other : listed)
            gpu.distances.push_back(&other == &entry ? 0
                                    : entry.device < 0 || other.device < 0
                                        ? 1
                                        : distances[other.device]);
        gpus.push_back(gpu);
    }
    return gpus;
}

std::vector<Gpu> gpus_to_share_out(const GpuInventory &inventory, Variables variables) {
    if (inventory.devices.empty())
        return {};
    if (const auto tiles = GpuChooser(inventory, variables).tiles_meant_by_slurm(); !tiles.empty())
        variables[visibility_variable(Vendor::intel)] = join(tiles, ",");
    return usable_gpus(inventory, variables);
}

std::vector<Gpu> gpus_of_job(const GpuInventory &inventory, Variables variables) {
    for (const char *name : {"ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK", intel_selector})
        variables.erase(name);
    for (const char *name : inner_amd_variables)
        variables.erase(name);
    return usable_gpus(inventory, variables);
}

void restrict_process_to_gpus(Vendor vendor, const char *ids) noexcept {
    setenv(visibility_variable(vendor), ids, 1);
    if (vendor == Vendor::nvidia)
        setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
    // The inner variables would apply to what is left.
    for (const char *inner : inner_amd_variables) {
        if (vendor == Vendor::amd && std::strchr(ids, ','))
            unsetenv(inner);
        else if (vendor == Vendor::amd && std::getenv(inner))
            setenv(inner, "0", 1);
    }
    const char *selector = std::getenv(intel_selector);
    const char *colon = selector ? std::strchr(selector, ':') : nullptr;
    if (vendor == Vendor::intel && colon &&
        std::strspn(colon + 1, "0123456789,") == std::strlen(colon + 1)) {
        std::array<char, 64> all = {};
        std::snprintf(all.data(), all.size(), "%.*s:*", static_cast<int>(colon - selector),
                      selector);
        setenv(intel_selector, all.data(), 1);
    }
}

std::string serialize_gpus(const std::vector<Gpu> &gpus) {
    std::vector<std::string> parts;
    for (const Gpu &gpu : gpus)
        parts.push_back(
            to_bytes(gpu.vendor, gpu.location, gpu.id, gpu.distances, gpu.near.text(), gpu.name));
    return to_bytes(parts);
}

std::vector<Gpu> deserialize_gpus(const std::string &bytes) {
    std::vector<std::string> parts;
    from_bytes(bytes, parts);
    std::vector<Gpu> gpus(parts.size());
    for (std::size_t i = 0; i < gpus.size(); i++) {
        std::string near;
        from_bytes(parts[i], gpus[i].vendor, gpus[i].location, gpus[i].id, gpus[i].distances, near,
                   gpus[i].name);
        gpus[i].near = CpuSet::parse(near);
    }
    return gpus;
}

} // namespace radixrank
