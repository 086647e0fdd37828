/* A preload, behind the library, that counts the ranks that the library translates between groups.
 */
#include <dlfcn.h>
#include <mpi.h>

static _Atomic long translated;

long ranks_translated(void) { return translated; }

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own names
 */
int PMPI_Group_translate_ranks(MPI_Group from, int count, const int ranks[], MPI_Group to,
                               int result[]) {
    translated += count;
    __typeof__(&PMPI_Group_translate_ranks) next = dlsym(RTLD_NEXT, "PMPI_Group_translate_ranks");
    return next(from, count, ranks, to, result);
}
