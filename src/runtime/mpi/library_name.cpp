#include "runtime/mpi/library_name.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/calls.hpp"

namespace radixrank {

// The text starts "MPICH Version:\t4.0.2\n" or "Open MPI v5.0.11, package: ".
std::string mpi_library_name() {
    std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
    int length = 0;
    RR_MPI(Get_library_version)(text.data(), &length);
    const std::string name = join(words_of(split(text.c_str(), ",\n").front()), " ");
    return replaced(replaced(name, " Version:", ""), "MPI v", "MPI ");
}

} // namespace radixrank
