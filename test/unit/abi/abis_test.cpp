#include "abi/abis.h"
#include "unit/helpers.hpp"

#include <set>

namespace radixrank {
namespace {

rr_abi abi_of_exports(const std::set<std::string> &names) {
    return rr_abi_of(&names, [](const void *library, const char *name) {
        return static_cast<const std::set<std::string> *>(library)->count(name) != 0;
    });
}

TEST(Abis, ANativeLibraryMayAlsoHaveTheStandardAbisFunctions) {
    EXPECT_EQ(abi_of_exports({"MPIR_Dup_fn", "MPI_Abi_get_version"}), RR_MPICH);
    EXPECT_EQ(abi_of_exports({"MPIR_Dup_fn", "MPI_Abi_get_version", "impi_malloc"}), RR_MPICH);
    EXPECT_EQ(abi_of_exports({"ompi_mpi_comm_world", "MPI_Abi_get_version"}), RR_OPEN_MPI);
    EXPECT_EQ(abi_of_exports({"MPI_Abi_get_version"}), RR_STANDARD_ABI);
    EXPECT_EQ(abi_of_exports({"MPI_Abi_get_version", "impi_malloc"}), RR_UNKNOWN_ABI);
    EXPECT_EQ(abi_of_exports({"MPI_Init", "PMPI_Init"}), RR_UNKNOWN_ABI);
}

TEST(Abis, OnlyCFunctionsOutsideTheTablesAreUnknown) {
    for (const char *name : {"MPI_Comm_later", "PMPI_Comm_later", "MPI_Barrier_c"})
        EXPECT_TRUE(rr_is_unknown_export(name, true)) << name;
    for (const char *name : {"MPI_Send", "PMPI_Send_c", "MPI_Wtime", "MPI_SEND", "mpi_send_", "P",
                             "MPI_T_later", "MPI_Send_f08", "MPIX_Later", "MPIR_Later", "MPI_", ""})
        EXPECT_FALSE(rr_is_unknown_export(name, true)) << name;
    EXPECT_FALSE(rr_is_unknown_export("MPI_Helper_of_the_program", false));
    EXPECT_TRUE(rr_is_unknown_extension("MPIX_Later"));
    EXPECT_FALSE(rr_is_unknown_extension("MPIX_Comm_agree"));
}

TEST(Abis, EveryNameInTheTablesIsFound) {
    EXPECT_GT(rr_known_function_count, 700U);
    for (size_t i = 0; i < rr_known_function_count; i++) {
        const char *name = rr_known_functions[i];
        EXPECT_FALSE(rr_is_unknown_export(name, true) || rr_is_unknown_extension(name)) << name;
    }
}

} // namespace
} // namespace radixrank
