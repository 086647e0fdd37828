#include "core/learn/run.hpp"

namespace radixrank {

const Words &move_names() {
    static const auto *const names = new Words{"none", "safe", "ranks"};
    return *names;
}

const Words &job_state_names() {
    static const auto *const names = new Words{"learning", "placed", "no gain", "slower",
                                               "changing", "tied",   "failed",  "watching"};
    return *names;
}

} // namespace radixrank
