// Persistent requests, which say what they send when they are made, and send it at each start.
#pragma once

#include "runtime/record/thread_counters.hpp"

#include <functional>

namespace radixrank {

void on_each_start(MPI_Request request, std::function<void(ThreadCounters &)> count);

void hook_persistent_requests();

} // namespace radixrank
