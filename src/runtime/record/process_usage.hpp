// What this process has used besides MPI, as Linux tells it. What it does not tell is 0.
#pragma once

namespace radixrank {

// The most that was ever resident, in bytes.
double peak_memory();

// Since the process began.
double bytes_written_to_files();

// For which the main thread was ready to run and had no core, since the process began.
double seconds_without_a_core();

} // namespace radixrank
