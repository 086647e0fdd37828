// The variables that keep a program's threads, and its MPI, on the cores that `bind` gives it.
#pragma once

#include "core/topology/node_slots.hpp"
#include "tool/launch/launch.hpp"

namespace radixrank {

// The first number of OMP_NUM_THREADS.
std::optional<int> threads_asked_for(const Variables &environment);

// Keeps the user's count of threads, binding policy and kind of place, but no list of CPUs.
void set_thread_variables(const SlotCores &cores, std::optional<int> threads_per_core,
                          Variables &environment);

} // namespace radixrank
