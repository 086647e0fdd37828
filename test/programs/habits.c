/* Sends as steady.c does, and then does what its argument names. Some habits tie a rank to its
 * place. Those that start with "moved-" are harms, done only if a rank has moved or ALWAYS is set.
 */
#include "common.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BYTES = 100000 };
static char data[BYTES];
static const char *habit = "";
static int rank;

static int is(const char *name) { return strcmp(habit, name) == 0; }

static void write_together(MPI_Comm comm) {
    MPI_File file;
    EXPECT(MPI_File_open(comm, "together", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                         &file) == MPI_SUCCESS);
    MPI_File_write_at_all(file, rank, "x", 1, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void open_stream(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    EXPECT(file);
    fclose(file);
}

static void write_restart(void) { open_stream("restart", "w"); }

static void use_files(void) {
    if ((is("fopen") && rank == 5) || (is("first-writes") && rank == 0))
        write_restart();
    if (is("open") && rank == 5)
        EXPECT(close(open("restart", O_RDWR | O_CREAT, 0600)) == 0);
    if (is("all-read")) {
        open_stream("habits", "r");
        open_stream("/dev/null", "w");
    }
    if (is("on-request") && rank == 5 && getenv("CHECKPOINT"))
        write_restart();
    if (is("reads-local"))
        open_stream("/dev/shm/input", "r");
    if (is("child") && rank == 5)
        EXPECT(system("true") == 0); /* NOLINT(cert-env33-c,bugprone-command-processor) */
    if (is("world-io"))
        write_together(MPI_COMM_WORLD);
    if (is("own-io") && rank == 5)
        write_together(MPI_COMM_SELF);
}

static void use_node(void) {
    MPI_Comm node;
    MPI_Win window;
    void *base;
    if (is("split-type"))
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    if (is("window")) {
        MPI_Win_allocate_shared(64, 1, MPI_INFO_NULL, MPI_COMM_SELF, &base, &window);
        MPI_Win_free(&window);
    }
    if (is("shmat")) {
        int segment = shmget(IPC_PRIVATE, 64, 0600);
        shmat(segment, NULL, 0);
        shmctl(segment, IPC_RMID, NULL);
    }
}

static void abort_job(int number) {
    MPI_Abort(MPI_COMM_WORLD, number); /* NOLINT(bugprone-signal-handler): programs do */
}

/* glibc raises SIGABRT while it holds malloc's lock. */
static void free_twice(void) {
    signal(SIGABRT, abort_job);
    void *volatile blocks[] = {malloc(50000), malloc(50000)};
    free(blocks[0]);
    free(blocks[0]); /* NOLINT(clang-analyzer-unix.Malloc) */
}

static void do_harm(void) {
    if (is("moved-corruption"))
        free_twice();
    if (is("moved-abort"))
        MPI_Abort(MPI_COMM_WORLD, 3);
    if (is("moved-crash"))
        raise(SIGSEGV);
    if (is("moved-kill"))
        raise(SIGKILL);
    if (is("moved-hang")) {
        mkdir("hanging", 0700); /* a file would be a tie */
        while (access("hanging", F_OK) == 0)
            usleep(10000);
        raise(SIGKILL);
    }
}

int main(int argc, char **argv) {
    habit = argv[1];
    if (is("at-exit"))
        atexit(write_restart);
    MPI_Init(&argc, &argv);
    rank = rank_in(MPI_COMM_WORLD);
    int is_harmed = rank != launcher_rank() || getenv("ALWAYS");
    print_map(MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &is_harmed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    for (int round = 0; round < 20; round++)
        MPI_Sendrecv_replace(data, BYTES, MPI_BYTE, (rank * 3 + 1) % size_of(MPI_COMM_WORLD), 0,
                             MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    use_files();
    use_node();
    if (is_harmed && rank == 5)
        do_harm();
    MPI_Finalize();
    return is_harmed && rank == 5 && is("moved-status");
}
