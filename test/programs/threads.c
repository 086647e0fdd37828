/* Threads make their first MPI calls, and their keyvals, at the same time. */
#include "common.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 20 };

static int on_delete(MPI_Comm comm, int keyval, void *value, void *extra) {
    (void)keyval, (void)extra;
    *(int *)value = comm == MPI_COMM_WORLD;
    return MPI_SUCCESS;
}

static void *exchange(void *argument) {
    int tag = *(int *)argument;
    int rank = rank_in(MPI_COMM_WORLD);
    int size = size_of(MPI_COMM_WORLD);
    int previous = (rank + size - 1) % size;
    for (int round = 0; round < ROUNDS; round++) {
        int got;
        MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, tag, &got, 1, MPI_INT, previous, tag,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        EXPECT(got == previous);
    }
    int keyval;
    int saw_world = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &keyval, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, &saw_world);
    MPI_Comm_delete_attr(MPI_COMM_WORLD, keyval);
    MPI_Comm_free_keyval(&keyval);
    EXPECT(saw_world);
    return NULL;
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    EXPECT(provided == MPI_THREAD_MULTIPLE);
    pthread_t threads[THREADS];
    int tags[THREADS];
    for (int i = 0; i < THREADS; i++) {
        tags[i] = i;
        pthread_create(&threads[i], NULL, exchange, &tags[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
