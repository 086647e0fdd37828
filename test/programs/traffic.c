/* Sends by every kind of call, and keeps its own count. Rank 0 prints the bytes and messages that a
 * recording must hold: "FROM TO BYTES MESSAGES", counting ranks from 1. It needs an even size. */
#include "common.h"

#include <pthread.h>

enum { MOST = 16, ROOM = 4096, THREADS = 3 };
static long truth[MOST][MOST][2];
static char out[ROOM], in[ROOM];
static int rank, size, right, left;

static void expect(int from, int to, long bytes, long messages) {
    truth[from][to][0] += bytes;
    truth[from][to][1] += messages;
}

/* `to` and `from` are in `comm`, where `to` is the world's rank `target`. */
static void plain_sends(MPI_Comm comm, int to, int from, int target) {
    static char attached[ROOM * 4];
    MPI_Request r[16];
    MPI_Buffer_attach(attached, sizeof attached);
    for (int i = 0; i < 8; i++)
        MPI_Irecv(in + 256 * i, 256, MPI_BYTE, from, i, comm, &r[i]);
    MPI_Barrier(comm);
    MPI_Send(out, 1 + rank, MPI_BYTE, to, 0, comm);
    MPI_Bsend(out, 2, MPI_BYTE, to, 1, comm);
    MPI_Ssend(out, 4, MPI_BYTE, to, 2, comm);
    MPI_Rsend(out, 8, MPI_BYTE, to, 3, comm);
    MPI_Isend(out, 16, MPI_BYTE, to, 4, comm, &r[8]);
    MPI_Ibsend(out, 32, MPI_BYTE, to, 5, comm, &r[9]);
    MPI_Issend(out, 64, MPI_BYTE, to, 6, comm, &r[10]);
    MPI_Irsend(out, 0, MPI_BYTE, to, 7, comm, &r[11]);
    MPI_Send(out, 99, MPI_BYTE, MPI_PROC_NULL, 0, comm);
    for (int i = 0; i < 12; i++)
        MPI_Wait(&r[i], MPI_STATUS_IGNORE);
    expect(rank, target, 127 + rank, 8);
    void *detached;
    int length;
    MPI_Buffer_detach((void *)&detached, &length);

    MPI_Datatype column;
    MPI_Type_vector(3, 1, 5, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(out, 2, column, to, 0, in, 100, MPI_DOUBLE, from, 0, comm, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(in, 1, column, to, 0, from, 0, comm, MPI_STATUS_IGNORE);
    MPI_Type_free(&column);
    /* This one is likely to get the handle that was just freed. */
    MPI_Type_contiguous(5, MPI_BYTE, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv_replace(in, 1, column, to, 0, from, 0, comm, MPI_STATUS_IGNORE);
    MPI_Type_free(&column);
    expect(rank, target, 77, 3);
}

static void other_communicators(void) {
    MPI_Comm reversed, half, inter;
    /* A freed handle comes back with other members. */
    for (int shift = 0; shift < 2; shift++) {
        MPI_Comm_split(MPI_COMM_WORLD, 0, shift ? rank : -rank, &reversed);
        int own = rank_in(reversed);
        plain_sends(reversed, (own + 1) % size, (own + size - 1) % size, shift ? right : left);
        MPI_Comm_free(&reversed);
    }
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 7, &inter);
    plain_sends(inter, rank / 2, rank / 2, rank ^ 1);
    MPI_Allreduce(out, in, 100, MPI_INT, MPI_SUM, half);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

static void persistent_sends(void) {
    MPI_Request r[2];
    MPI_Status statuses[2];
    MPI_Recv_init(in, 10, MPI_INT, left, 0, MPI_COMM_WORLD, &r[0]);
    MPI_Ssend_init(out, 10, MPI_INT, right, 0, MPI_COMM_WORLD, &r[1]);
    MPI_Startall(2, r);
    MPI_Waitall(2, r, statuses);
    MPI_Start(&r[0]);
    MPI_Start(&r[1]);
    MPI_Waitall(2, r, statuses);
    expect(rank, right, 80, 2);
    /* This receive may get the handle of that send. */
    MPI_Request_free(&r[1]);
    MPI_Recv_init(in, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &r[1]);
    MPI_Start(&r[1]);
    MPI_Wait(&r[1], statuses);
    MPI_Request_free(&r[0]);
    MPI_Request_free(&r[1]);
#if MPI_VERSION >= 4
    MPI_Precv_init(in, 4, 5, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &r[0]);
    MPI_Psend_init(out, 4, 5, MPI_INT, right, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &r[1]);
    MPI_Startall(2, r);
    MPI_Pready_range(0, 3, r[1]);
    MPI_Waitall(2, r, statuses);
    MPI_Request_free(&r[0]);
    MPI_Request_free(&r[1]);
    MPI_Isendrecv(out, 3, MPI_BYTE, right, 0, in, 3, MPI_BYTE, left, 0, MPI_COMM_WORLD, r);
    MPI_Wait(r, statuses);
    MPI_Sendrecv_c(out, 7, MPI_BYTE, right, 0, in, 7, MPI_BYTE, left, 0, MPI_COMM_WORLD, statuses);
    expect(rank, right, 90, 3);
#endif
}

static void one_sided(void) {
    MPI_Comm reversed;
    MPI_Win window;
    int *memory, one = 1, got[3];
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Win_allocate(ROOM, sizeof(int), MPI_INFO_NULL, reversed, (void *)&memory, &window);
    int target = size - 1 - right;
    MPI_Win_lock_all(0, window);
    MPI_Put(out, 5, MPI_INT, target, 0, 5, MPI_INT, window);
    MPI_Put(out, 5, MPI_INT, MPI_PROC_NULL, 0, 5, MPI_INT, window);
    MPI_Get(in, 7, MPI_INT, target, 16, 7, MPI_INT, window);
    MPI_Accumulate(out, 2, MPI_INT, target, 32, 2, MPI_INT, MPI_SUM, window);
    MPI_Get_accumulate(NULL, 0, MPI_INT, &got[0], 1, MPI_INT, target, 48, 1, MPI_INT, MPI_NO_OP,
                       window);
    MPI_Fetch_and_op(&one, &got[1], MPI_INT, target, 64, MPI_SUM, window);
    MPI_Win_unlock_all(window);
    expect(rank, right, 20 + 8 + 4, 3);
    expect(right, rank, 28 + 4 + 4, 3);
    MPI_Win_free(&window);
    MPI_Comm_free(&reversed);
}

static void *sending_thread(void *tag) {
    char own[8];
    for (int i = 0; i < 20; i++)
        MPI_Sendrecv(out, 8, MPI_BYTE, left, *(int *)tag, own, 8, MPI_BYTE, right, *(int *)tag,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

static void threads(void) {
    pthread_t ids[THREADS];
    int tags[THREADS] = {1, 2, 3};
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < THREADS; i++)
            pthread_create(&ids[i], NULL, sending_thread, &tags[i]);
        for (int i = 0; i < THREADS; i++)
            pthread_join(ids[i], NULL);
        expect(rank, left, 160L * THREADS, 20L * THREADS);
    }
}

static void collectives(void) {
    int counts[MOST], in_counts[MOST], places[MOST], periodic = 0;
    MPI_Request request;
    for (int i = 0; i < size; i++) {
        counts[i] = i == right ? 3 : 0;
        in_counts[i] = i == left ? 3 : 0;
        places[i] = 0;
    }
    MPI_Alltoallv(out, counts, places, MPI_INT, in, in_counts, places, MPI_INT, MPI_COMM_WORLD);
    for (int root = 0; root < 2; root++)
        MPI_Bcast(in, 1000, MPI_BYTE, root, MPI_COMM_WORLD);
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Gather(out, 5, MPI_BYTE, in, rank == 1 ? 5 : -1, rank == 1 ? MPI_BYTE : MPI_DATATYPE_NULL,
               1, MPI_COMM_WORLD);
    MPI_Comm line;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
    MPI_Neighbor_allgather(out, 100, MPI_BYTE, in, 100, MPI_BYTE, line);
    MPI_Comm_free(&line);
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    rank = rank_in(MPI_COMM_WORLD);
    size = size_of(MPI_COMM_WORLD);
    right = (rank + 1) % size;
    left = (rank + size - 1) % size;

    MPI_Pcontrol(0);
    MPI_Sendrecv_replace(in, ROOM, MPI_BYTE, right, 0, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Pcontrol(1);
    if (argc > 1) {
        threads();
    } else {
        plain_sends(MPI_COMM_WORLD, right, left, right);
        other_communicators();
        persistent_sends();
        one_sided();
        collectives();
    }

    MPI_Pcontrol(0);
    MPI_Allreduce(MPI_IN_PLACE, truth, MOST * MOST * 2, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    for (int from = 0; from < size && rank == 0; from++)
        for (int to = 0; to < size; to++)
            if (truth[from][to][1] > 0)
                printf("%d %d %ld %ld\n", from + 1, to + 1, truth[from][to][0], truth[from][to][1]);
    MPI_Finalize();
    return 0;
}
