// What this process has used besides MPI, as Linux tells it. What it does not tell is 0.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

// The most that was ever resident, in bytes.
double peak_memory();

// Since the process began.
double bytes_written_to_files();

std::vector<std::string> command_of_process();

} // namespace radixrank
