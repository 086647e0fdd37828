#include "core/order/layout.hpp"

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

bool Layout::regular() const {
    double positions = 1;
    for (const auto &level : levels_)
        positions *= level.count;
    return positions == size();
}

} // namespace radixrank
