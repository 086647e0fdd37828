// Where the MPI library of a launch line may be. This goes by the names of files, and opens none.
#pragma once

#include "tool/launch/launch.hpp"

namespace radixrank {

// Absolute paths, the likeliest first. `built_with` are the libraries that configure saw.
Words likely_mpi_libraries(const Launch &launch, const Words &built_with);

} // namespace radixrank
