/* Small programs whose phases, or whose ranks' other needs, are known.
 *
 *   phases PATTERN
 *
 * The number of ranks is a multiple of 4. Rank 0 prints the map at the end. */
#include "common.h"

#include <string.h>
#include <time.h>

enum { BLOCK = 65536, ROUNDS = 5 };

static int rank, size;
static char *out, *in;

static MPI_Comm group_of(int colour) {
    MPI_Comm group;
    MPI_Comm_split(MPI_COMM_WORLD, colour, rank, &group);
    return group;
}

static void alltoall(MPI_Comm group) {
    MPI_Alltoall(out, BLOCK, MPI_BYTE, in, BLOCK, MPI_BYTE, group);
}

static int half(void) { return rank / (size / 2); }

static void alone(void) {
    MPI_Comm group = group_of(half());
    for (int round = 0; round < ROUNDS && half() == 0; round++)
        alltoall(group);
}

/* The first half also talks while the program starts, which must not make it seem to be alone. */
static void together(void) {
    MPI_Comm group = group_of(half());
    for (int round = 0; round < 3; round++) {
        if (half() == 0)
            alltoall(group);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    for (int round = 0; round < 10 * ROUNDS; round++)
        alltoall(group);
}

static void turns_by_barriers(void) {
    MPI_Comm group = group_of(half());
    MPI_Barrier(MPI_COMM_WORLD);
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        if (half() == turn % 2)
            alltoall(group);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void turns_by_messages(void) {
    MPI_Comm group = group_of(half());
    int partner = (rank + size / 2) % size;
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        if (half() == turn % 2) {
            alltoall(group);
            MPI_Send(out, 1, MPI_BYTE, partner, turn % 2, MPI_COMM_WORLD);
        } else {
            MPI_Recv(in, 1, MPI_BYTE, partner, turn % 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
}

/* The distance is also the tag. */
static void start_shift(int distance, int bytes, char *into, MPI_Request requests[2]) {
    MPI_Irecv(into, bytes, MPI_BYTE, (rank + size - distance) % size, distance, MPI_COMM_WORLD,
              &requests[0]);
    MPI_Isend(out, bytes, MPI_BYTE, (rank + distance) % size, distance, MPI_COMM_WORLD,
              &requests[1]);
}

/* Two tags are in flight at once, and a third follows. */
static void tags(void) {
    MPI_Request requests[4];
    MPI_Status statuses[4];
    for (int round = 0; round < ROUNDS; round++) {
        start_shift(1, 40000, in, requests);
        start_shift(2, 30000, in + BLOCK, requests + 2);
        MPI_Waitall(4, requests, statuses);
        start_shift(3, 20000, in, requests);
        MPI_Waitall(2, requests, statuses);
    }
}

/* By traffic alone, every fourth rank belongs on one node. */
static void strided(void) { alltoall(group_of(rank % 4)); }

static void memory(void) {
    size_t bytes = rank % 4 == 1 ? 64 << 20 : 1;
    volatile char *held = malloc(bytes);
    for (size_t i = 0; i < bytes; i += 1024)
        held[i] = 1;
    strided();
    free((void *)held);
}

static void files(void) {
    FILE *file = tmpfile();
    EXPECT(file != NULL);
    for (int block = 0; block < 64 && rank % 4 == 2; block++)
        EXPECT(fwrite(out, 1, BLOCK, file) == BLOCK);
    fclose(file);
    strided();
}

static void computing(void) {
    clock_t start = clock();
    while (half() == 0 && clock() - start < CLOCKS_PER_SEC / 2)
        continue;
    alltoall(MPI_COMM_WORLD);
}

static void mpi_io(void) {
    MPI_File file;
    EXPECT(MPI_File_open(MPI_COMM_WORLD, "phases.out", MPI_MODE_CREATE | MPI_MODE_WRONLY,
                         MPI_INFO_NULL, &file) == MPI_SUCCESS);
    MPI_File_write_at_all(file, (MPI_Offset)rank * BLOCK, out, BLOCK / 4, MPI_INT,
                          MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static const struct {
    const char *name;
    void (*run)(void);
} patterns[] = {{"alone", alone},
                {"together", together},
                {"turns-by-barriers", turns_by_barriers},
                {"turns-by-messages", turns_by_messages},
                {"tags", tags},
                {"strided", strided},
                {"memory", memory},
                {"files", files},
                {"computing", computing},
                {"mpi-io", mpi_io}};

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    rank = rank_in(MPI_COMM_WORLD);
    size = size_of(MPI_COMM_WORLD);
    out = calloc(size, BLOCK);
    in = calloc(size, BLOCK);
    size_t chosen = 0;
    while (chosen < sizeof patterns / sizeof *patterns &&
           strcmp(patterns[chosen].name, argv[1]) != 0)
        chosen++;
    EXPECT(chosen < sizeof patterns / sizeof *patterns);
    patterns[chosen].run();
    print_map(MPI_COMM_WORLD);
    free(in);
    free(out);
    MPI_Finalize();
    return 0;
}
