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

Layout Layout::restricted_to(const std::vector<int> &slots) const {
    auto levels = levels_;
    std::vector<std::vector<int>> digits(depth(), std::vector<int>(slots.size()));
    for (std::size_t i = 1; i < slots.size(); i++) {
        const int shared = shared_levels(slots[i - 1], slots[i]);
        for (int level = 0; level <= shared; level++)
            digits[level][i] = digits[level][i - 1] + (level == shared ? 1 : 0);
    }
    for (int level = 0; level < depth(); level++)
        levels[level].count = *std::max_element(digits[level].begin(), digits[level].end()) + 1;
    return {std::move(levels), std::move(digits)};
}

bool Layout::regular() const {
    double positions = 1;
    for (const auto &level : levels_)
        positions *= level.count;
    return positions == size();
}

} // namespace radixrank
