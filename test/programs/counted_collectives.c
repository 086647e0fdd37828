/* counted_collectives COMMAND ROOT NAME:BYTES:CALLS...
 * Runs each case, and has rank 0 run COMMAND before and after its calls. One more call comes first,
 * and makes the connections. BYTES is one rank's block or buffer. The case "send" is a message from
 * the first rank to the last, and one back.
 * The ranks must share the working folder: they wait for each other in a file, and not through MPI.
 */
#include "common.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

static int rank, size, root;

static void meet(atomic_int *arrivals) {
    int all = (atomic_fetch_add(arrivals, 1) / size + 1) * size, found;
    while (atomic_load(arrivals) < all) {
        /* MPI may still hold a message that another rank waits for. */
        MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        usleep(1000);
    }
}

static void run_while_all_wait(const char *command, atomic_int *arrivals) {
    meet(arrivals);
    if (rank == 0)
        EXPECT(system(command) == 0); // NOLINT(bugprone-command-processor)
    meet(arrivals);
}

static void send_and_answer(double *data, int count) {
    if (rank == 0)
        MPI_Send(data, count, MPI_DOUBLE, size - 1, 0, MPI_COMM_WORLD);
    if (rank == 0 || rank == size - 1)
        MPI_Recv(data, count, MPI_DOUBLE, size - 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == size - 1)
        MPI_Send(data, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

/* Makes the call if NAME is its blocking or its non-blocking form. */
#define CALL_IF_NAMED(Name, name, ...)                                                             \
    if (!strcmp(wanted, #name))                                                                    \
        MPI_##Name(__VA_ARGS__);                                                                   \
    if (!strcmp(wanted, "i" #name))                                                                \
    MPI_I##name(__VA_ARGS__, &request)

static void call(const char *wanted, int n, double *in, double *out) {
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Datatype type = MPI_DOUBLE;
    MPI_Request request = MPI_REQUEST_NULL;
    int counts[size], starts[size];
    for (int i = 0; i < size; i++) {
        counts[i] = n;
        starts[i] = i * n;
    }
    if (!strcmp(wanted, "send"))
        send_and_answer(in, n);
    CALL_IF_NAMED(Barrier, barrier, world);
    CALL_IF_NAMED(Bcast, bcast, in, n, type, root, world);
    CALL_IF_NAMED(Reduce, reduce, in, out, n, type, MPI_SUM, root, world);
    CALL_IF_NAMED(Allreduce, allreduce, in, out, n, type, MPI_SUM, world);
    CALL_IF_NAMED(Scan, scan, in, out, n, type, MPI_SUM, world);
    CALL_IF_NAMED(Exscan, exscan, in, out, n, type, MPI_SUM, world);
    CALL_IF_NAMED(Gather, gather, in, n, type, out, n, type, root, world);
    CALL_IF_NAMED(Scatter, scatter, in, n, type, out, n, type, root, world);
    CALL_IF_NAMED(Allgather, allgather, in, n, type, out, n, type, world);
    CALL_IF_NAMED(Allgatherv, allgatherv, in, n, type, out, counts, starts, type, world);
    CALL_IF_NAMED(Alltoall, alltoall, in, n, type, out, n, type, world);
    CALL_IF_NAMED(Reduce_scatter, reduce_scatter, in, out, counts, type, MPI_SUM, world);
    CALL_IF_NAMED(Reduce_scatter_block, reduce_scatter_block, in, out, n, type, MPI_SUM, world);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    rank = rank_in(MPI_COMM_WORLD);
    size = size_of(MPI_COMM_WORLD);
    root = (int)strtol(argv[2], NULL, 10);
    int file = open("arrivals", O_RDWR | O_CREAT, 0600);
    EXPECT(file >= 0 && ftruncate(file, sizeof(atomic_int)) == 0);
    atomic_int *arrivals =
        mmap(NULL, sizeof *arrivals, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    EXPECT(arrivals != MAP_FAILED);

    for (int i = 3; i < argc; i++) {
        const char *name = strtok(argv[i], ":");
        int count = (int)(strtol(strtok(NULL, ":"), NULL, 10) / sizeof(double));
        long calls = strtol(strtok(NULL, ":"), NULL, 10);
        double *in = calloc(count + 1, size * sizeof(double));
        double *out = calloc(count + 1, size * sizeof(double));
        call(name, count, in, out);
        run_while_all_wait(argv[1], arrivals);
        while (calls-- > 0) {
            call(name, count, in, out);
            meet(arrivals); /* or TCP would join the messages of several calls */
        }
        run_while_all_wait(argv[1], arrivals);
        free(in);
        free(out);
    }
    MPI_Finalize();
    return 0;
}
