/* growth buffers|unused|freed|translations: prints how much of something the library takes, on the
 * rank where that is most. The first three are bytes of the heap.
 *   buffers       for six communicators that have each broadcast 16 MiB of a derived datatype
 *   unused        for each communicator whose Allreduce is left to MPI
 *   freed         for 1,000 more communicators that are used and freed, after the first 4,500
 *   translations  ranks translated while communicators are made and used; needs
 * count_translations.so */
#include "common.h"

#include <malloc.h>
#include <string.h>

long ranks_translated(void) __attribute__((weak));

enum { BYTES = 16 << 20 };
static int data[BYTES / sizeof(int)];

static long heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (long)(heap.uordblks + heap.hblkhd);
}

static long buffers(void) {
    MPI_Datatype four;
    MPI_Type_contiguous(4, MPI_INT, &four);
    MPI_Type_commit(&four);
    long before = heap_bytes();
    for (int i = 0; i < 6; i++) {
        MPI_Comm copy;
        MPI_Comm_dup(MPI_COMM_WORLD, &copy);
        MPI_Bcast(data, BYTES / (4 * sizeof(int)), four, 0, copy);
    }
    return heap_bytes() - before;
}

static long unused(void) {
    enum { COPIES = 100 };
    MPI_Comm copies[COPIES];
    for (int i = 0; i < COPIES; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &copies[i]);
        MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, copies[i]);
    }
    long before = heap_bytes();
    for (int i = 0; i < COPIES; i++)
        MPI_Allreduce(MPI_IN_PLACE, data, 100, MPI_INT, MPI_SUM, copies[i]);
    return (heap_bytes() - before) / COPIES;
}

/* Each is a duplicate of the one before, so that the recorder takes no two for the same. */
static long freed(void) {
    long before = 0;
    MPI_Comm comm, next;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    for (int i = 0; i < 5500; i++) {
        before = i == 4500 ? heap_bytes() : before;
        MPI_Request request;
        MPI_Comm_idup(comm, &next, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
        MPI_Comm_free(&comm);
        comm = next;
        MPI_Barrier(comm);
    }
    return heap_bytes() - before;
}

static long translations(void) {
    const int sizes[] = {2, 2}, periodic[] = {0, 0};
    int rank = rank_in(MPI_COMM_WORLD);
    MPI_Comm comms[3];
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comms[0]);
    MPI_Comm_dup(comms[0], &comms[1]);
    MPI_Cart_create(comms[1], 2, sizes, periodic, 1, &comms[2]);
    for (int i = 0; i < 3; i++) {
        int partner = rank_in(comms[i]) ^ 1;
        MPI_Bcast(data, 100, MPI_INT, 0, comms[i]);
        MPI_Sendrecv_replace(data, 1, MPI_INT, partner, 0, partner, 0, comms[i], MPI_STATUS_IGNORE);
    }
    long while_made = ranks_translated();
    MPI_Cart_map(comms[0], 2, sizes, periodic, &rank); /* a local call, which has no other way */
    EXPECT(ranks_translated() > while_made);
    return while_made;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    long amount = !strcmp(argv[1], "buffers")  ? buffers()
                  : !strcmp(argv[1], "unused") ? unused()
                  : !strcmp(argv[1], "freed")  ? freed()
                                               : translations();
    amount = amount < 0 ? 0 : amount;
    MPI_Allreduce(MPI_IN_PLACE, &amount, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0)
        printf("%ld\n", amount);
    MPI_Finalize();
    return 0;
}
