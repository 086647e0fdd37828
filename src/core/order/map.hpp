// For each slot, the rank placed there.
#pragma once

#include "core/base/permutation.hpp"
#include "core/order/layout.hpp"
#include "core/order/order.hpp"

#include <cstdint>

namespace radixrank {

// The most slots of a map made from a description alone, with no job behind it.
constexpr int most_slots = 1 << 24;

class Map {
public:
    // Throws unless `ranks` is a permutation.
    explicit Map(std::vector<int> ranks);

    // Numbers the slots by their digits, taken in `order`. On a regular layout that is
    // rank = c[o0] + c[o1] * h[o0] + c[o2] * h[o0] * h[o1] + ...
    Map(const Layout &layout, const Order &order);

    static Map identity(int size);

    // Rank 0 stays in slot 0. A seed gives the same map on every machine and in every release.
    static Map random(int size, std::uint64_t seed);

    int size() const { return static_cast<int>(ranks_.size()); }
    const std::vector<int> &ranks_by_slot() const { return ranks_; }
    std::vector<int> slots_by_rank() const;

    // Equal for equal maps, and in practice for no others.
    std::uint64_t fingerprint() const;

    bool operator==(const Map &other) const { return ranks_ == other.ranks_; }

private:
    std::vector<int> ranks_;
};

} // namespace radixrank
