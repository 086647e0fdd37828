// The variables that keep a program's threads, and its MPI, on the cores that `bind` gives it.
#pragma once

#include "core/topology/node_slots.hpp"
#include "tool/launch/launch.hpp"

namespace radixrank {

// The first number of OMP_NUM_THREADS.
std::optional<int> threads_asked_for(const Variables &environment);

struct ThreadRequest {
    std::optional<int> per_core = {}; // or as many as OMP_NUM_THREADS needs
    // A runtime that pins its threads confines the main one to one place, and with it every other
    // thread and process that the program starts. So they are pinned only on request.
    bool are_pinned = false;
};

// Keeps the user's count of threads, binding policy and kind of place, but no list of CPUs.
void set_thread_variables(const SlotCores &cores, const ThreadRequest &request,
                          Variables &environment);

} // namespace radixrank
