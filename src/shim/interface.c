/* The functions of radixrank.h, with a word for each handle, and the entry points of its Fortran
 * module. */
#include "shim/loader.h"
#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/world.h"

#include <stdatomic.h>

RR_EXPORT const char *radixrank_version(void) { return PACKAGE_VERSION; }

static const struct rr_runtime *runtime(void) {
    static atomic_bool said;
    char problem[1024] = "";
    const struct rr_runtime *loaded = NULL;
    if (rr_mpi_abi() != RR_UNKNOWN_ABI)
        loaded = rr_load_runtime(problem, sizeof problem);
    else if (rr_mpi_library())
        rr_describe_unknown_mpi(problem, sizeof problem);
    if (*problem && !atomic_exchange(&said, true))
        rr_say("%s", problem);
    return loaded;
}

static rr_word swapped(rr_word comm) {
    return rr_world.active && rr_is_same(comm, rr_world.real) ? rr_world.reordered : comm;
}

/* Any MPI's success is 0. */
static int error(const int *known) { return rr_mpi_abi() == RR_UNKNOWN_ABI ? 1 : *known; }

#define CALL(function, comm, ...)                                                                  \
    (runtime() ? runtime()->function(swapped(comm), __VA_ARGS__) : error(&rr_mpi.err_other))

RR_EXPORT int radixrank_comm_hsplit(rr_word comm, int key, rr_word info, void *newcomm) {
    return CALL(hsplit, comm, key, info, newcomm, NULL);
}

RR_EXPORT int radixrank_comm_hsplit_with_roots(rr_word comm, rr_word info, void *newcomm,
                                               void *rootscomm) {
    return rootscomm ? CALL(hsplit, comm, 0, info, newcomm, rootscomm) : error(&rr_mpi.err_arg);
}

RR_EXPORT int radixrank_comm_get_hlevel_info(rr_word comm, int *num_comms, int *index,
                                             const char **type) {
    return CALL(get_hlevel_info, comm, num_comms, index, type);
}

RR_EXPORT int radixrank_comm_get_min_hlevel(rr_word comm, int nranks, const int ranks[],
                                            const char **type) {
    return CALL(get_min_hlevel, comm, nranks, ranks, type);
}

RR_EXPORT int radixrank_comm_reorder(rr_word comm, const char *order, void *newcomm) {
    return CALL(reorder, comm, order, newcomm);
}

/* Room for an MPI_Comm that holds MPI_COMM_NULL. */
static rr_word room_for_result(void) {
    rr_word room = 0;
    if (rr_mpi_library())
        rr_store_handle(&room, rr_mpi.comm_null);
    return room;
}

RR_EXPORT int radixrank_fortran_hsplit(int comm, int key, int info, int *newcomm, int *rootscomm) {
    rr_word part = room_for_result();
    rr_word roots = room_for_result();
    int status = CALL(hsplit, rr_comm_from_fortran(comm), key, rr_info_from_fortran(info), &part,
                      rootscomm ? &roots : NULL);
    *newcomm = rr_comm_to_fortran(rr_handle_at(&part));
    if (rootscomm)
        *rootscomm = rr_comm_to_fortran(rr_handle_at(&roots));
    return status;
}

RR_EXPORT int radixrank_fortran_get_hlevel_info(int comm, int *num_comms, int *index,
                                                const char **type) {
    return CALL(get_hlevel_info, rr_comm_from_fortran(comm), num_comms, index, type);
}

RR_EXPORT int radixrank_fortran_get_min_hlevel(int comm, int nranks, const int ranks[],
                                               const char **type) {
    return CALL(get_min_hlevel, rr_comm_from_fortran(comm), nranks, ranks, type);
}

RR_EXPORT int radixrank_fortran_reorder(int comm, const char *order, int *newcomm) {
    rr_word reordered = room_for_result();
    int status = CALL(reorder, rr_comm_from_fortran(comm), order, &reordered);
    *newcomm = rr_comm_to_fortran(rr_handle_at(&reordered));
    return status;
}
