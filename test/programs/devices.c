/* Rank r sends 1000 bytes of "device" memory to rank r + 2, and 10 of host memory to rank r + 1,
 * and broadcasts from the device on rank 0 only. Then it loads each driver named as an argument,
 * and sends 100 bytes of that one's memory. Prints each rank's visible devices. */
#include "common.h"

#include <dlfcn.h>

extern char fake_device_memory[];
void fake_gpu_start(void);

static void send_ahead(const char *buffer, int bytes, int distance) {
    static char received[1000];
    int to = (rank_in(MPI_COMM_WORLD) + distance) % size_of(MPI_COMM_WORLD);
    MPI_Sendrecv(buffer, bytes, MPI_BYTE, to, distance, received, bytes, MPI_BYTE, MPI_ANY_SOURCE,
                 distance, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The host's bytes go first, so that the driver is asked before it has been started. */
static void use_driver(void (*start)(void), const char *memory, int bytes) {
    static const char host[10];
    send_ahead(host, sizeof host, 1);
    start();
    send_ahead(memory, bytes, 2);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD), size = size_of(MPI_COMM_WORLD);
    static char host[1000], all[64][8];
    use_driver(fake_gpu_start, fake_device_memory, 1000);
    fake_device_memory[999] = 7;
    MPI_Bcast(rank == 0 ? fake_device_memory : host, 1000, MPI_BYTE, 0, MPI_COMM_WORLD);
    EXPECT(rank == 0 || host[999] == 7);
    for (int i = 1; i < argc; i++) {
        void *driver = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        EXPECT(driver);
        use_driver((void (*)(void))dlsym(driver, "fake_gpu_start"),
                   dlsym(driver, "fake_device_memory"), 100);
    }
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    snprintf(host, 8, "%s", visible ? visible : "-");
    MPI_Gather(host, 8, MPI_CHAR, all, 8, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int i = 0; i < size && rank == 0; i++)
        printf("%s%c", all[i], i + 1 < size ? ' ' : '\n');
    MPI_Finalize();
    return 0;
}
