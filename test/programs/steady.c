/* Prints the map, and then sends in rounds as pairs.c does. Variables set the work, so that the
 * command line stays the same:
 *   STRIDE     rank r sends to rank r * STRIDE + 1 (3)
 *   ROUNDS     how many (20); with 0 it never ends, and the link pid.RANK has its process id
 *   PAUSE      microseconds of sleep in each round, and MOVED_PAUSE more if any rank has moved
 *   WAIT_FOR   a file that must exist before the first round
 * On SIGTERM it makes the folder handled.RANK and exits. */
#include "common.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BYTES = 100000 };
static char data[BYTES];
static char handled_name[32];

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static void on_term(int number) {
    mkdir(handled_name, 0700);
    _exit(number);
}

/* A file would tie the rank to its place. */
static void write_process_id(int rank) {
    char name[32], id[32];
    snprintf(name, sizeof name, "pid.%d", rank);
    snprintf(id, sizeof id, "%d", (int)getpid());
    EXPECT(symlink(id, name) == 0);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD), size = size_of(MPI_COMM_WORLD);
    int rounds = setting("ROUNDS", 20), has_moved = rank != launcher_rank();
    snprintf(handled_name, sizeof handled_name, "handled.%d", rank);
    signal(SIGTERM, on_term);
    print_map(MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &has_moved, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    if (rounds == 0)
        write_process_id(rank);
    fflush(stdout);
    for (const char *file = getenv("WAIT_FOR"); file && access(file, F_OK) != 0;)
        usleep(20000);
    for (int round = 0; rounds == 0 || round < rounds; round++) {
        MPI_Sendrecv_replace(data, BYTES, MPI_BYTE, (rank * setting("STRIDE", 3) + 1) % size, 0,
                             MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        usleep(setting("PAUSE", 0) + has_moved * setting("MOVED_PAUSE", 0));
    }
    MPI_Finalize();
    return 0;
}
