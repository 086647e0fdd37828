/* The functions of radixrank.h, and the entry points of its Fortran module. */
#include "shim/compatibility.h"
#include "shim/loader.h"
#include "shim/message.h"
#include "shim/world.h"

/* After mpi_family.h, which must be the one to include mpi.h. */
#include "radixrank.h"

#include <stdatomic.h>

RR_EXPORT const char *radixrank_version(void) { return PACKAGE_VERSION; }

static const struct rr_runtime *runtime(void) {
    static atomic_bool said;
    char problem[1024] = "";
    rr_stop_if_foreign_mpi();
    const struct rr_runtime *loaded =
        rr_has_real_mpi() ? rr_load_runtime(problem, sizeof problem) : NULL;
    if (*problem && !atomic_exchange(&said, true))
        rr_say("%s", problem);
    return loaded;
}

static MPI_Comm swapped(MPI_Comm comm) {
    return rr_world.active && comm == rr_world.real ? rr_world.reordered : comm;
}

#define CALL(function, comm, ...)                                                                  \
    (runtime() ? runtime()->function(swapped(comm), __VA_ARGS__) : MPI_ERR_OTHER)

RR_EXPORT int radixrank_comm_hsplit(MPI_Comm comm, int key, MPI_Info info, MPI_Comm *newcomm) {
    return CALL(hsplit, comm, key, info, newcomm, NULL);
}

RR_EXPORT int radixrank_comm_hsplit_with_roots(MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm,
                                               MPI_Comm *rootscomm) {
    return rootscomm ? CALL(hsplit, comm, 0, info, newcomm, rootscomm) : MPI_ERR_ARG;
}

RR_EXPORT int radixrank_comm_get_hlevel_info(MPI_Comm comm, int *num_comms, int *index,
                                             const char **type) {
    return CALL(get_hlevel_info, comm, num_comms, index, type);
}

RR_EXPORT int radixrank_comm_get_min_hlevel(MPI_Comm comm, int nranks, const int ranks[],
                                            const char **type) {
    return CALL(get_min_hlevel, comm, nranks, ranks, type);
}

RR_EXPORT int radixrank_comm_reorder(MPI_Comm comm, const char *order, MPI_Comm *newcomm) {
    return CALL(reorder, comm, order, newcomm);
}

RR_EXPORT int radixrank_fortran_hsplit(MPI_Fint comm, int key, MPI_Fint info, MPI_Fint *newcomm,
                                       MPI_Fint *rootscomm) {
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm roots = MPI_COMM_NULL;
    int status = CALL(hsplit, RR_COMM_FROM_FORTRAN(comm), key, RR_INFO_FROM_FORTRAN(info), &part,
                      rootscomm ? &roots : NULL);
    *newcomm = RR_COMM_TO_FORTRAN(part);
    if (rootscomm)
        *rootscomm = RR_COMM_TO_FORTRAN(roots);
    return status;
}

RR_EXPORT int radixrank_fortran_get_hlevel_info(MPI_Fint comm, int *num_comms, int *index,
                                                const char **type) {
    return CALL(get_hlevel_info, RR_COMM_FROM_FORTRAN(comm), num_comms, index, type);
}

RR_EXPORT int radixrank_fortran_get_min_hlevel(MPI_Fint comm, int nranks, const int ranks[],
                                               const char **type) {
    return CALL(get_min_hlevel, RR_COMM_FROM_FORTRAN(comm), nranks, ranks, type);
}

RR_EXPORT int radixrank_fortran_reorder(MPI_Fint comm, const char *order, MPI_Fint *newcomm) {
    MPI_Comm reordered = MPI_COMM_NULL;
    int status = CALL(reorder, RR_COMM_FROM_FORTRAN(comm), order, &reordered);
    *newcomm = RR_COMM_TO_FORTRAN(reordered);
    return status;
}
