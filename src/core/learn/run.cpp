#include "core/learn/run.hpp"

#include "core/base/checksum.hpp"

namespace radixrank {

const Words &move_names() {
    static const auto *const names = new Words{"none", "cores", "safe", "ranks"};
    return *names;
}

const Words &limiter_names() {
    static const auto *const names = new Words{"default", "user", "site", "launch"};
    return *names;
}

std::string MoveLimit::reason() const {
    if (by == By::launch)
        return "it has an order of its own, by " + printable(own_order);
    return by == By::site ? "the site config has move = \"" + name_of(move) + "\""
                          : "RADIXRANK_MOVE is " + name_of(move);
}

std::uint32_t arm_of(const Allocation &allocation, Treatment treatment, const std::string &map) {
    const Words parts = {allocation.shape, std::to_string(allocation.cores),
                         allocation.can_spread ? "spread" : "", name_of(treatment), map};
    return static_cast<std::uint32_t>(Checksum().add(join(parts, " ")).value());
}

const Words &treatment_names() {
    static const auto *const names = new Words{"launcher", "map",           "runner-up",  "stated",
                                               "pinned",   "pinned by map", "pinned, map"};
    return *names;
}

} // namespace radixrank
