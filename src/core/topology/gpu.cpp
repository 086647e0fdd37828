#include "core/topology/gpu.hpp"

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"

namespace radixrank {

const char *visibility_variable(Vendor vendor) {
    return vendor == Vendor::nvidia ? "CUDA_VISIBLE_DEVICES"
           : vendor == Vendor::amd  ? "ROCR_VISIBLE_DEVICES"
                                    : "ZE_AFFINITY_MASK";
}

std::vector<Gpu> usable_gpus(const std::vector<Gpu> &gpus, const std::string &visible,
                             const std::string &granted) {
    if (visible.empty())
        return gpus;
    // Inside a cgroup the variable counts from 0, whichever GPUs the job was given.
    const auto ids = split(visible, ",");
    const auto numbers = split(granted, ",");
    const bool renumbered = !granted.empty() && numbers.size() == ids.size();
    std::vector<int> kept;
    std::vector<Gpu> usable;
    for (std::size_t i = 0; i < ids.size(); i++) {
        const auto name = renumbered ? numbers[i] : ids[i];
        for (int index = 0; index < count_of(gpus); index++) {
            const bool by_uuid = starts_with(name, "GPU-") && starts_with(gpus[index].id, name);
            if ((by_uuid || name == std::to_string(index)) && !contains(kept, index)) {
                kept.push_back(index);
                usable.push_back({.vendor = gpus[index].vendor,
                                  .location = gpus[index].location,
                                  .id = std::string(ids[i])});
            }
        }
    }
    for (std::size_t i = 0; i < kept.size(); i++)
        for (const int other : kept)
            usable[i].distances.push_back(gpus[kept[i]].distances[other]);
    return usable;
}

std::string serialize_gpus(const std::vector<Gpu> &gpus) {
    std::vector<std::string> parts;
    for (const Gpu &gpu : gpus)
        parts.push_back(to_bytes(gpu.vendor, gpu.location, gpu.id, gpu.distances));
    return to_bytes(parts);
}

std::vector<Gpu> deserialize_gpus(const std::string &bytes) {
    std::vector<std::string> parts;
    from_bytes(bytes, parts);
    std::vector<Gpu> gpus(parts.size());
    for (std::size_t i = 0; i < gpus.size(); i++)
        from_bytes(parts[i], gpus[i].vendor, gpus[i].location, gpus[i].id, gpus[i].distances);
    return gpus;
}

} // namespace radixrank
