// What the library does after MPI_Init, beyond swapping the world. All of it is off by default.
#pragma once

#include "core/collective/kinds.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace radixrank {

struct CollectiveSetting {
    bool enabled = false;
    std::int64_t size = 0; // the switch-over size, in bytes
};

// Plain numbers, so that it can be sent as bytes.
struct Features {
    Features();

    // From the lists of RADIXRANK_REORDER and RADIXRANK_COLLECTIVES.
    void enable_reordering(std::string_view list);
    void enable_collectives(std::string_view list);

    bool any_collective() const;
    bool any() const { return record || cart || graph || hsplit || any_collective(); }

    bool record = false;
    bool cart = false;
    bool graph = false;
    bool hsplit = false;
    std::array<CollectiveSetting, collective_kinds.size()> collectives; // by row
};

// Gives some of a program's communicators an order of their own.
struct Rule {
    // "call=split size=4 sequence=1 order=spread", with semicolons between rules.
    static std::vector<Rule> parse_all(std::string_view text);

    bool covers(std::string_view made_by, int members) const {
        return call == made_by && (size == 0 || size == members);
    }

    std::string call;
    int size = 0;     // 0 for any
    int sequence = 0; // 0 for any
    std::string order;
};

} // namespace radixrank
