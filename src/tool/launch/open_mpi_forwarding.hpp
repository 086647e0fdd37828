// Open MPI gives ranks on other nodes only the variables that it is asked for. It must be asked
// through the environment, to reach an mpirun inside a script.
#pragma once

#include "tool/launch/launch.hpp"

namespace radixrank {

void forward_through_open_mpi(const Words &names, Launch &launch);

// Open MPI's lists of variables replace or refuse one another. So where the user has one, it starts
// each rank as `radixrank OPTION PROGRAM...`, which adds our variables to what has arrived.
constexpr const char *open_mpi_agent_option = "--start-open-mpi-rank";
[[noreturn]] void start_open_mpi_rank(const Words &command);

} // namespace radixrank
