// The OpenMP runtime that a program has loaded, if any. We are linked to none.
#pragma once

#include "core/topology/cpu_set.hpp"

namespace radixrank {

// Whether they tell any runtime to bind its threads.
bool variables_bind_threads();

// GCC's runtime reads the process's mask when it is loaded, and LLVM's and Intel's at their first
// use, which asking them would be.
enum class AskRuntime { if_started_on_loading, always };

// The hardware threads among which the runtime binds its threads. Empty if it binds none.
CpuSet openmp_places(AskRuntime ask);

// How many threads a runtime that has started on loading is going to use, whatever their mask;
// or 1.
int openmp_threads_decided();

// Runs a parallel region, and returns where each thread of it may run. Empty without a runtime.
std::vector<CpuSet> openmp_thread_masks();

} // namespace radixrank
