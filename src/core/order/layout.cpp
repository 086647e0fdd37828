#include "core/order/layout.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace radixrank {

Layout::Layout(std::vector<Level> levels, int slots)
    : levels_(std::move(levels)), digits_(levels_.size(), std::vector<int>(slots)) {
    std::int64_t span = 1;
    for (int level = depth() - 1; level >= 0; level--) {
        for (int slot = 0; slot < slots; slot++)
            digits_[level][slot] = static_cast<int>(slot / span % levels_[level].count);
        span *= levels_[level].count;
    }
}

Layout::Layout(std::vector<Level> levels, std::vector<std::vector<int>> digits)
    : levels_(std::move(levels)), digits_(std::move(digits)) {}

Layout Layout::from_breaks(std::vector<Level> levels, const std::vector<int> &breaks) {
    std::vector<std::vector<int>> digits(levels.size(), std::vector<int>(breaks.size()));
    for (std::size_t i = 1; i < breaks.size(); i++)
        for (int level = 0; level <= breaks[i]; level++)
            digits[level][i] = digits[level][i - 1] + (level == breaks[i] ? 1 : 0);
    for (std::size_t level = 0; level < levels.size(); level++)
        levels[level].count = *std::max_element(digits[level].begin(), digits[level].end()) + 1;
    return {std::move(levels), std::move(digits)};
}

std::vector<int> Layout::breaks() const {
    std::vector<int> result(size());
    for (int slot = 1; slot < size(); slot++)
        result[slot] = shared_levels(slot - 1, slot);
    return result;
}

std::vector<int> Layout::starts(int level) const {
    std::vector<int> result = {0};
    for (int slot = 1; slot < size(); slot++)
        if (shared_levels(slot - 1, slot) <= level)
            result.push_back(slot);
    result.push_back(size());
    return result;
}

Layout Layout::restricted_to(const std::vector<int> &slots) const {
    std::vector<int> between(slots.size());
    for (std::size_t i = 1; i < slots.size(); i++)
        between[i] = shared_levels(slots[i - 1], slots[i]);
    return from_breaks(levels_, between);
}

bool Layout::regular() const {
    double positions = 1;
    for (const auto &level : levels_)
        positions *= level.count;
    return positions == size();
}

} // namespace radixrank
