/* Times calls through the names that a preload can take, against the same functions called
 * straight in libmpi. Both alternate in one process, so that the machine's drift cancels. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 1001 };

struct functions {
    __typeof__(&MPI_Comm_rank) rank;
    __typeof__(&MPI_Send) send;
    __typeof__(&MPI_Recv) receive;
    __typeof__(&MPI_Isend) start_send;
    __typeof__(&MPI_Wait) wait;
    MPI_Comm comm;
    int peer;
    int leads;
};

static void ask_rank(const struct functions *f) {
    int rank;
    f->rank(f->comm, &rank);
}

static void send_to_nobody(const struct functions *f) {
    f->send(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, f->comm);
}

static struct functions sides[2];

/* Only the send differs between the sides. */
static void send_to_self(const struct functions *f) {
    double out = 0, in;
    MPI_Request request;
    f->start_send(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
    sides[0].receive(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    sides[0].wait(&request, MPI_STATUS_IGNORE);
}

static void wait_for_nothing(const struct functions *f) {
    f->wait(&(MPI_Request){MPI_REQUEST_NULL}, MPI_STATUS_IGNORE);
}

static void ping_pong(const struct functions *f) {
    if (f->leads)
        f->send(NULL, 0, MPI_BYTE, f->peer, 0, f->comm);
    f->receive(NULL, 0, MPI_BYTE, f->peer, 0, f->comm, MPI_STATUS_IGNORE);
    if (!f->leads)
        f->send(NULL, 0, MPI_BYTE, f->peer, 0, f->comm);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, ascending);
    return values[ROUNDS / 2];
}

static void compare(const char *title, void (*step)(const struct functions *), int calls) {
    static double direct[ROUNDS];
    static double added[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double nanoseconds[2];
        for (int turn = 0; turn < 2; turn++) {
            int side = (round + turn) % 2;
            double start = MPI_Wtime();
            for (int call = 0; call < calls; call++)
                step(&sides[side]);
            nanoseconds[side] = (MPI_Wtime() - start) * 1e9 / calls;
        }
        direct[round] = nanoseconds[0];
        added[round] = nanoseconds[1] - nanoseconds[0];
    }
    if (sides[0].leads)
        printf("  %-24s %7.2f ns direct, %+5.2f ns (%+.2f%%) by name\n", title, median(direct),
               median(added), 100 * median(added) / median(direct));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    Dl_info libmpi;
    dladdr((void *)PMPI_Wtime, &libmpi);
    void *handle = dlopen(libmpi.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    /* The library's own dlsym would give its wrappers. */
    __typeof__(&dlsym) look_up = dlsym(dlopen("libdl.so.2", RTLD_LAZY), "dlsym");
    sides[0] = (struct functions){look_up(handle, "MPI_Comm_rank"),
                                  look_up(handle, "MPI_Send"),
                                  look_up(handle, "MPI_Recv"),
                                  look_up(handle, "MPI_Isend"),
                                  look_up(handle, "MPI_Wait"),
                                  MPI_COMM_WORLD,
                                  0,
                                  0};
    sides[1] = (struct functions){MPI_Comm_rank, MPI_Send,       MPI_Recv, MPI_Isend,
                                  MPI_Wait,      MPI_COMM_WORLD, 0,        0};
    for (int side = 0; side < 2; side++) {
        int rank;
        sides[side].rank(MPI_COMM_WORLD, &rank);
        sides[side].peer = 1 - rank;
        sides[side].leads = side == 0 ? rank == 0 : sides[0].leads;
    }
    compare("MPI_Comm_rank", ask_rank, 5000);
    compare("MPI_Send to PROC_NULL", send_to_nobody, 5000);
    compare("MPI_Isend to self", send_to_self, 1000);
    compare("MPI_Wait for nothing", wait_for_nothing, 5000);
    compare("0-byte round trip", ping_pong, 400);
    MPI_Finalize();
    return 0;
}
