// A hierarchy as a user states it.
#pragma once

#include "core/order/level.hpp"

#include <optional>

namespace radixrank {

class Hierarchy {
public:
    static constexpr int most_levels = 32;

    // "2,2,4", "[2, 2, 4]", "2x2x4" or "node:2,socket:2,core:4"; one count may be "*".
    // Up to three levels with no names are named as in (node, socket, core) or (node, core).
    // Of a single node's, two are named as in (socket, core).
    enum class Scope { job, node };
    static Hierarchy parse(std::string_view text, Scope scope = Scope::job);

    // Nothing if a count is "*".
    std::optional<int> size() const;

    // The levels for a job of `processes`. Only a "*" at the first level may leave its last
    // member part-filled; any other misfit throws.
    std::vector<Level> fitted_to(int processes) const;

    std::vector<Level> with_open_count(int count) const;

private:
    Hierarchy() = default;

    std::vector<Level> levels_; // the open level has count 1
    std::optional<int> open_level_;
    int product_ = 1;
};

} // namespace radixrank
