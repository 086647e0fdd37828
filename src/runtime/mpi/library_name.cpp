#include "runtime/mpi/library_name.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/calls.hpp"

namespace radixrank {

// The text starts "MPICH Version:\t4.0.2\n", "Open MPI v5.0.11, package: " or
// "Intel(R) MPI Library 2021.18.1 for Linux* OS\n".
std::string mpi_library_name() {
    std::string text(MPI_MAX_LIBRARY_VERSION_STRING + 1, '\0');
    int length = 0;
    RR_MPI(Get_library_version)(text.data(), &length);
    text.resize(text.find('\0'));
    std::string name = join(words_of(split(text, ",\n").front()), " ");
    for (const char *needless : {" Version:", "(R)", " Library", " for Linux* OS"})
        name = replaced(name, needless, "");
    return replaced(name, "MPI v", "MPI ");
}

} // namespace radixrank
