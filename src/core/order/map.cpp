#include "core/order/map.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <numeric>
#include <random>
#include <utility>

namespace radixrank {
namespace {

// For each slot, the index of its member of `inner` among all those under one parent of `outer`.
std::vector<int> digits_across(const Layout &layout, int outer, int inner) {
    std::vector<int> digits(layout.size());
    for (int slot = 1; slot < layout.size(); slot++)
        if (const int shared = layout.shared_levels(slot - 1, slot); shared >= outer)
            digits[slot] = digits[slot - 1] + (shared <= inner ? 1 : 0);
    return digits;
}

} // namespace

Map::Map(std::vector<int> ranks) : ranks_(std::move(ranks)) {
    std::vector<bool> seen(ranks_.size());
    for (const int rank : ranks_) {
        if (rank < 0 || rank >= size() || seen[rank])
            throw Error("rank " + std::to_string(rank) + " is out of range or comes twice.",
                        "A map holds each rank once.");
        seen[rank] = true;
    }
}

Map::Map(const Layout &layout, const Order &order) {
    // A radix sort of the slots: one stable pass per level, the fastest-changing first.
    std::vector<int> slots = sequence(layout.size());
    std::vector<int> sorted(slots.size());
    for (const int level : order.levels()) {
        if (contains(order.joined(), level))
            continue;
        int outer = level;
        while (contains(order.joined(), outer - 1))
            outer--;
        const auto across =
            outer < level ? digits_across(layout, outer, level) : std::vector<int>();
        const auto &digits = outer < level ? across : layout.digits(level);
        std::vector<int> next(*std::max_element(digits.begin(), digits.end()) + 2);
        for (const int digit : digits)
            next[digit + 1]++;
        std::partial_sum(next.begin(), next.end(), next.begin());
        for (const int slot : slots)
            sorted[next[digits[slot]]++] = slot;
        slots.swap(sorted);
    }
    ranks_ = inverse(slots);
}

Map Map::identity(int size) { return Map(sequence(size)); }

Map Map::random(int size, std::uint64_t seed) {
    // Not std::shuffle, whose draws differ between standard libraries.
    std::mt19937_64 generator(seed);
    auto ranks = sequence(size);
    for (int slot = size - 1; slot > 1; slot--)
        std::swap(ranks[slot], ranks[1 + generator() % slot]);
    return Map(ranks);
}

std::uint64_t Map::fingerprint() const {
    std::uint64_t hash = 0;
    for (const int rank : ranks_) {
        hash = (hash + static_cast<std::uint64_t>(rank) + 1) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash;
}

std::vector<int> Map::slots_by_rank() const { return inverse(ranks_); }

} // namespace radixrank
