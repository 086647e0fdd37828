#include "tool/export/bindings.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace radixrank {
namespace {

std::string mask_of(const SlotCores &cores_of_slot) {
    const CpuSet threads = cores_of_slot.threads();
    std::vector<int> nibbles(threads.ids().back() / 4 + 1);
    for (const int id : threads.ids())
        nibbles[id / 4] |= 1 << id % 4;
    std::string mask = "0x";
    for (auto nibble = nibbles.rbegin(); nibble != nibbles.rend(); ++nibble)
        mask += "0123456789abcdef"[*nibble];
    return mask;
}

} // namespace

std::string core_list(const std::vector<SlotCores> &slot_cores) {
    return join(slot_cores, ",",
                [](const SlotCores &cores_of_slot) { return join(cores_of_slot.os_ids(), ","); });
}

std::string map_cpu(const std::vector<SlotCores> &slot_cores) {
    if (slot_cores.front().cores.size() > 1)
        throw Error("map_cpu gives each rank a single core.", "Use the format mask_cpu.");
    return "map_cpu:" + core_list(slot_cores);
}

std::string mask_list(const std::vector<SlotCores> &slot_cores) {
    constexpr int most = 16384; // the text grows with the square of this
    if (slot_cores.size() * slot_cores.front().cores.size() > most ||
        slot_cores.back().os_ids().back() >= most)
        throw Error("masks are limited to nodes of " + std::to_string(most) + " cores.",
                    "Check which level of the hierarchy is the node.");
    return join(slot_cores, ",", mask_of);
}

std::string rankfile_cores(const SlotCores &cores_of_slot) {
    constexpr int most_bytes = 63;
    std::vector<int> numbers;
    for (const Core &core : cores_of_slot.cores)
        numbers.push_back(core.logical);
    std::string text = CpuSet(numbers).text();
    if (count_of(text) > most_bytes)
        throw Error("Open MPI keeps " + counted(most_bytes, "character") +
                        " of a rank's cores, and " + quote(text) + " is longer.",
                    "Reserve fewer cores, or use `radixrank bind`.");
    return text;
}

std::string hydra_binding(const std::vector<SlotCores> &slot_cores) {
    return "user:" + join(slot_cores, ",", [](const SlotCores &cores_of_slot) {
               return join(cores_of_slot.threads().ids(), "+");
           });
}

} // namespace radixrank
