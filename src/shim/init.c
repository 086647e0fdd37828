/* The calls that start MPI, under both of their names. */
#include "shim/entries.h"
#include "shim/mpi_library.h"
#include "shim/start.h"

/* A profiler that comes after us calls the PMPI name, so by the time that its MPI_Init returns we
 * have started; rr_start acts once. */
static int started(int status) {
    if (status == RR_MPI_SUCCESS)
        rr_start();
    return status;
}

static int opened(int status) {
    if (status == RR_MPI_SUCCESS)
        rr_session_opened();
    return status;
}

static rr_call prepared(const char *name, bool in_session) {
    rr_call next = (rr_call)rr_next_or_stop(name);
    rr_before_start(in_session);
    return next;
}

#define NEXT prepared(__func__, false)
#define NEXT_IN_SESSION prepared(__func__, true)

RR_EXPORT int MPI_Init(rr_word argc, char ***argv) { return started(NEXT(argc, argv)); }

RR_EXPORT int PMPI_Init(rr_word argc, char ***argv) { return started(NEXT(argc, argv)); }

RR_EXPORT int MPI_Init_thread(rr_word argc, char ***argv, int required, int *provided) {
    return started(NEXT(argc, argv, required, provided));
}

RR_EXPORT int PMPI_Init_thread(rr_word argc, char ***argv, int required, int *provided) {
    return started(NEXT(argc, argv, required, provided));
}

RR_EXPORT int MPI_Session_init(rr_word info, rr_word handler, void *session) {
    return opened(NEXT_IN_SESSION(info, handler, session));
}

RR_EXPORT int PMPI_Session_init(rr_word info, rr_word handler, void *session) {
    return opened(NEXT_IN_SESSION(info, handler, session));
}
