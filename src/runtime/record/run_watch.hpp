// Under LEARN, tells the program's history that the run is alive, and how it ends. A crash or a
// kill needs no handler: it shows as a run that fell silent.
#pragma once

#include "runtime/startup/coordinator.hpp"

namespace radixrank {

// At start-up.
void hook_abort();

// Once start-up has succeeded. `rank` is the program's. The plan must last.
void start_run_watch(const RecordingPlan &plan, int rank) noexcept;

// On rank 0 of a job that the site does not watch. The step must last.
void start_timing(NotedStep &unwatched) noexcept;

// At MPI_Finalize.
void stop_signs_of_life() noexcept;

} // namespace radixrank
