// Where in its node a process runs.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace radixrank {

// The kinds of hardware that may divide a node, in their usual nesting. A machine's own nesting
// may differ: an L3 cache can hold several NUMA domains.
constexpr std::array<const char *, 10> part_names = {"socket",  "die", "numa", "l3",   "group",
                                                     "cluster", "l2",  "l1",   "core", "thread"};

// Plain numbers, so that it can be sent as bytes.
struct Location {
    static constexpr int absent = -1;   // the machine has no such part there
    static constexpr int spanning = -2; // the process is bound to more than one

    // `name` is one of part_names.
    int part(std::string_view name) const {
        return parts.at(std::find(part_names.begin(), part_names.end(), name) - part_names.begin());
    }

    int binding = 0; // equal for processes of a node that may run on the same threads
    std::array<int, part_names.size()> parts{}; // the index in the node of each part that holds it
};

} // namespace radixrank
