/* The calls that start MPI, under both of their names. */
#include "shim/entries.h"
#include "shim/start.h"

typedef __typeof__(&MPI_Init) init_function;
typedef __typeof__(&MPI_Init_thread) init_thread_function;

/* A profiler that comes after us calls the PMPI name, so by the time that its MPI_Init returns we
 * have started; rr_start acts once. */
static int started(int status) {
    if (status == MPI_SUCCESS)
        rr_start();
    return status;
}

RR_EXPORT int MPI_Init(int *argc, char ***argv) {
    return started(((init_function)rr_next_or_stop("MPI_Init"))(argc, argv));
}

RR_EXPORT int PMPI_Init(int *argc, char ***argv) {
    return started(((init_function)rr_next_or_stop("PMPI_Init"))(argc, argv));
}

RR_EXPORT int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    init_thread_function next = (init_thread_function)rr_next_or_stop("MPI_Init_thread");
    return started(next(argc, argv, required, provided));
}

RR_EXPORT int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    init_thread_function next = (init_thread_function)rr_next_or_stop("PMPI_Init_thread");
    return started(next(argc, argv, required, provided));
}

#if RR_HAS_MPI_4_CALLS
static int open_session(const char *name, MPI_Info info, MPI_Errhandler handler,
                        MPI_Session *session) {
    int status = ((__typeof__(&MPI_Session_init))rr_next_or_stop(name))(info, handler, session);
    if (status == MPI_SUCCESS)
        rr_session_opened();
    return status;
}

RR_EXPORT int MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session) {
    return open_session("MPI_Session_init", info, handler, session);
}

RR_EXPORT int PMPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session) {
    return open_session("PMPI_Session_init", info, handler, session);
}
#endif
