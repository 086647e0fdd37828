/* at_limits LIMIT SECONDS: lives at that limit for so long, or until the file `enough` exists.
 * It has THREAD_LOCAL_MB of data for each thread, as with Fortran's threadprivate arrays. */
#include "common.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef THREAD_LOCAL_MB
#define THREAD_LOCAL_MB 3
#endif
_Thread_local char for_each_thread[THREAD_LOCAL_MB << 20];

static void set_limit(int resource, rlim_t most) {
    EXPECT(setrlimit(resource, &(struct rlimit){most, most}) == 0);
}

/* Any descriptor of ours would be the one that it lacks. */
static void use_last_descriptor(void) {
    static int last = -1;
    if (last < 0) {
        set_limit(RLIMIT_NOFILE, 200);
        for (int fd; (fd = dup(0)) >= 0;)
            last = fd;
    }
    for (int i = 0; i < 1000; i++)
        EXPECT(close(last) == 0 && usleep(1) == 0 && dup(0) == last);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    print_map(MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    if (strcmp(argv[1], "file-size") == 0)
        set_limit(RLIMIT_FSIZE, 100);
    int waits = strcmp(argv[1], "finalize") != 0 || rank_in(MPI_COMM_WORLD) == 1;
    double end = MPI_Wtime() + strtod(argv[2], NULL);
    while (waits && MPI_Wtime() < end && access("enough", F_OK) != 0) {
        if (strcmp(argv[1], "descriptors") == 0)
            use_last_descriptor();
        for_each_thread[0]++;
        usleep(1000);
    }
    if (strcmp(argv[1], "descriptors") == 0)
        for (int fd = 150; fd < 200; fd++)
            close(fd);
    MPI_Finalize();
    return 0;
}
