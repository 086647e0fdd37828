/* Rank r sends 1000 bytes of "device" memory to rank r + 2, and 10 of host memory to rank r + 1,
 * and broadcasts from the device on rank 0 only. Prints each rank's visible devices. */
#include "common.h"

extern char fake_device_memory[];

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD), size = size_of(MPI_COMM_WORLD);
    static char host[1000], all[64][8];
    MPI_Sendrecv(fake_device_memory, 1000, MPI_BYTE, (rank + 2) % size, 0, host, 1000, MPI_BYTE,
                 MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(host, 10, MPI_BYTE, (rank + 1) % size, 1, MPI_ANY_SOURCE, 1,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    fake_device_memory[999] = 7;
    MPI_Bcast(rank == 0 ? fake_device_memory : host, 1000, MPI_BYTE, 0, MPI_COMM_WORLD);
    EXPECT(rank == 0 || host[999] == 7);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    snprintf(host, 8, "%s", visible ? visible : "-");
    MPI_Gather(host, 8, MPI_CHAR, all, 8, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int i = 0; i < size && rank == 0; i++)
        printf("%s%c", all[i], i + 1 < size ? ' ' : '\n');
    MPI_Finalize();
    return 0;
}
