/* A preload, behind the library, that counts the communicators that the program and the library
 * make and free. No more than MOST_COMMUNICATORS can be alive, if that variable is set. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>

static _Atomic long alive;

long communicators_alive(void) { return alive; }

static int is_full(void) {
    const char *most = getenv("MOST_COMMUNICATORS");
    return most && alive >= strtol(most, NULL, 10);
}

static int refuse(MPI_Comm comm, MPI_Comm *made) {
    *made = MPI_COMM_NULL;
    PMPI_Comm_call_errhandler(comm, MPI_ERR_OTHER);
    return MPI_ERR_OTHER;
}

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

/* With both names in one file, the shim takes this for MPI and not for a profiler. */
#define BOTH_NAMES(name)                                                                           \
    extern __typeof__(PMPI_##name) MPI_##name __attribute__((alias("PMPI_" #name)))

#define CREATOR(name, parameters, ...)                                                             \
    int PMPI_##name parameters {                                                                   \
        if (is_full())                                                                             \
            return refuse(comm, made);                                                             \
        int status = NEXT(PMPI_##name)(comm, __VA_ARGS__);                                         \
        alive += status == MPI_SUCCESS && *made != MPI_COMM_NULL;                                  \
        return status;                                                                             \
    }                                                                                              \
    BOTH_NAMES(name)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */
CREATOR(Comm_dup, (MPI_Comm comm, MPI_Comm *made), made);
CREATOR(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *made), group, made);
CREATOR(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made), group, tag,
        made);
CREATOR(Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm *made), color, key, made);
CREATOR(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made), type,
        key, info, made);
CREATOR(Cart_create,
        (MPI_Comm comm, int axes, const int sizes[], const int periodic[], int reorder,
         MPI_Comm *made),
        axes, sizes, periodic, reorder, made);
CREATOR(Graph_create,
        (MPI_Comm comm, int vertices, const int index[], const int edges[], int reorder,
         MPI_Comm *made),
        vertices, index, edges, reorder, made);
CREATOR(Dist_graph_create_adjacent,
        (MPI_Comm comm, int in, const int sources[], const int in_weights[], int out,
         const int destinations[], const int out_weights[], MPI_Info info, int reorder,
         MPI_Comm *made),
        in, sources, in_weights, out, destinations, out_weights, info, reorder, made);
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

int PMPI_Comm_free(MPI_Comm *comm) {
    int status = NEXT(PMPI_Comm_free)(comm);
    alive -= status == MPI_SUCCESS;
    return status;
}
BOTH_NAMES(Comm_free);
