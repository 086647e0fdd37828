// Which MPI the program has loaded.
#pragma once

#include <string>

namespace radixrank {

// Its name and version, as in "MPICH 4.0.2" or "Open MPI 5.0.11".
std::string mpi_library_name();

} // namespace radixrank
