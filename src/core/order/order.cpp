#include "core/order/order.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <numeric>
#include <utility>

namespace radixrank {

Order::Order(std::vector<int> levels, std::vector<int> joined)
    : levels_(std::move(levels)), joined_(std::move(joined)) {
    const int depth = count_of(levels_);
    std::vector<bool> seen(depth);
    for (const int level : levels_) {
        const bool known = level >= 0 && level < depth;
        if (!known || seen[level])
            throw Error("the order is not a permutation: level " + std::to_string(level) +
                            (known ? " comes twice." : " is out of range."),
                        "Write each of 0 to " + std::to_string(depth - 1) +
                            " once, the fastest-changing level first.");
        seen[level] = true;
    }
}

Order Order::packed(int depth) {
    std::vector<int> levels(depth);
    std::iota(levels.rbegin(), levels.rend(), 0);
    return Order(levels);
}

Order Order::spread(int depth) {
    std::vector<int> levels(depth);
    std::iota(levels.begin(), levels.end(), 0);
    return Order(levels);
}

std::string Order::text() const { return join(levels_, "-"); }

} // namespace radixrank
