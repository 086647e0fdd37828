#include "core/learn/run.hpp"

namespace radixrank {

const Words &move_names() {
    static const auto *const names = new Words{"none", "cores", "safe", "ranks"};
    return *names;
}

const Words &treatment_names() {
    static const auto *const names = new Words{"launcher", "map",           "runner-up",  "stated",
                                               "pinned",   "pinned by map", "pinned, map"};
    return *names;
}

} // namespace radixrank
