#include "tool/export/bindings.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace radixrank {
namespace {

std::string mask_of(const Seat &seat) {
    const CpuSet threads = seat.threads();
    std::vector<int> nibbles(threads.ids().back() / 4 + 1);
    for (const int id : threads.ids())
        nibbles[id / 4] |= 1 << id % 4;
    std::string mask = "0x";
    for (auto nibble = nibbles.rbegin(); nibble != nibbles.rend(); ++nibble)
        mask += "0123456789abcdef"[*nibble];
    return mask;
}

} // namespace

std::string core_list(const std::vector<Seat> &seats) {
    return join(seats, ",", [](const Seat &seat) { return join(seat.os_ids(), ","); });
}

std::string map_cpu(const std::vector<Seat> &seats) {
    if (seats.front().cores.size() > 1)
        throw Error("map_cpu gives each rank a single core.", "Use the format mask_cpu.");
    return "map_cpu:" + core_list(seats);
}

std::string mask_list(const std::vector<Seat> &seats) {
    constexpr int most = 16384; // the text grows with the square of this
    if (seats.size() * seats.front().cores.size() > most || seats.back().os_ids().back() >= most)
        throw Error("masks are limited to nodes of " + std::to_string(most) + " cores.",
                    "Check which level of the hierarchy is the node.");
    return join(seats, ",", mask_of);
}

std::string hydra_binding(const std::vector<Seat> &seats) {
    return "user:" +
           join(seats, ",", [](const Seat &seat) { return join(seat.threads().ids(), "+"); });
}

} // namespace radixrank
