// The collectives that we can run in place of MPI's. A new one is a row here, which gives it its
// name in RADIXRANK_COLLECTIVES and its setting, and a function in src/runtime/collectives/calls.
#pragma once

#include "core/collective/situation.hpp"

#include <array>

namespace radixrank {

struct CollectiveKind {
    // Whether ours is expected to be quicker on such a communicator, for a result of that size.
    bool suits(const Situation &situation, std::int64_t bytes) const {
        return situation.nodes > 1 && situation.layered && is_quicker(situation, bytes);
    }

    std::string_view name;
    // The switch-over size. The defaults come from the table in docs/measurements.md.
    const char *size_setting;
    const char *size_summary;
    std::int64_t default_size;
    std::int64_t largest_size = INT64_MAX;
    bool (*is_quicker)(const Situation &, std::int64_t bytes);
};

inline bool on_any_placement(const Situation &, std::int64_t) { return true; }

// MPI's Allreduce already suits packed ranks.
inline bool unless_packed(const Situation &situation, std::int64_t) { return !situation.packed; }

// MPI's recursive doubling already suits cyclic ranks.
inline bool unless_doubling_suits(const Situation &situation, std::int64_t bytes) {
    return !situation.cyclic || (situation.large_allgather_is_ring && bytes >= 512 * 1024);
}

inline constexpr std::array collective_kinds = {
    CollectiveKind{.name = "bcast",
                   .size_setting = "bcast_from",
                   .size_summary = "the fewest bytes for our Bcast",
                   .default_size = 32 << 10,
                   .is_quicker = on_any_placement},
    CollectiveKind{.name = "reduce",
                   .size_setting = "reduce_from",
                   .size_summary = "the fewest bytes for our Reduce",
                   .default_size = 16 << 10,
                   .is_quicker = on_any_placement},
    CollectiveKind{.name = "allreduce",
                   .size_setting = "allreduce_from",
                   .size_summary = "the fewest bytes for our Allreduce",
                   .default_size = 128 << 10,
                   .is_quicker = unless_packed},
    CollectiveKind{.name = "allgather",
                   .size_setting = "allgather_from",
                   .size_summary = "the fewest bytes of a result for our Allgather",
                   .default_size = 32 << 10,
                   .is_quicker = unless_doubling_suits},
    CollectiveKind{.name = "neighbor",
                   .size_setting = "neighbor_up_to",
                   .size_summary = "the most bytes of a block that is combined",
                   .default_size = 1 << 10,
                   .largest_size = 64 << 10,
                   .is_quicker = on_any_placement},
};

// Its row. In a constant expression, a name that has none does not compile.
constexpr std::size_t collective_named(std::string_view name) {
    std::size_t row = 0;
    while (collective_kinds.at(row).name != name)
        row++;
    return row;
}

} // namespace radixrank
