/* uneven CALL: in each of ten steps rank 1 computes for 30 ms, and then ranks half the job apart
 * exchange a message. CALL says how they wait for it. The ranks also wait for rank 1 in
 * MPI_Comm_split and in MPI_Finalize. */
#include "common.h"

#include <time.h>

enum { BYTES = 20000 };
static char out[BYTES], in[BYTES];

static void compute(int rank) {
    for (clock_t start = clock(); rank == 1 && clock() - start < 30 * CLOCKS_PER_SEC / 1000;)
        continue;
}

static void exchange(const char *call, int peer, MPI_Comm comm) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int index, done = 0;
    if (strcmp(call, "sendrecv") == 0) {
        MPI_Sendrecv(out, BYTES, MPI_BYTE, peer, 0, in, BYTES, MPI_BYTE, peer, MPI_ANY_TAG, comm,
                     statuses);
    } else if (strcmp(call, "mprobe") == 0) {
        MPI_Message message;
        MPI_Isend(out, BYTES, MPI_BYTE, peer, 0, comm, requests);
        MPI_Mprobe(peer, 0, comm, &message, statuses);
        MPI_Mrecv(in, BYTES, MPI_BYTE, &message, statuses);
        MPI_Wait(requests, statuses);
    } else if (strcmp(call, "persistent") == 0) {
        MPI_Recv_init(in, BYTES, MPI_BYTE, peer, 0, comm, &requests[0]);
        MPI_Send_init(out, BYTES, MPI_BYTE, peer, 0, comm, &requests[1]);
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses);
        MPI_Request_free(&requests[0]);
        MPI_Request_free(&requests[1]);
    } else {
        MPI_Irecv(in, BYTES, MPI_BYTE, peer, 0, comm, &requests[0]);
        MPI_Isend(out, BYTES, MPI_BYTE, peer, 0, comm, &requests[1]);
        while (strcmp(call, "waitany") == 0 && done++ < 2)
            MPI_Waitany(2, requests, &index, statuses);
        while (!done)
            MPI_Testall(2, requests, &done, statuses);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD);
    MPI_Comm comm;
    compute(rank);
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm);
    for (int step = 0; step < 10; step++) {
        compute(rank);
        exchange(argv[1], rank ^ size_of(comm) / 2, comm);
        MPI_Request request;
        MPI_Ibarrier(comm, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    compute(rank);
    MPI_Finalize();
    return 0;
}
