/* Prints how much later a program without MPI ends when a library is preloaded.
 *
 *   start_cost LIBRARY PROGRAM */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>

enum { RUNS = 1001 };

static double milliseconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static double milliseconds_of(char **command, char *variable) {
    double start = milliseconds_now();
    pid_t child = 0;
    int status = 0;
    if (posix_spawn(&child, command[0], NULL, NULL, command, (char *[]){variable, NULL}) != 0 ||
        waitpid(child, &status, 0) != child || status != 0)
        exit(1);
    return milliseconds_now() - start;
}

static int ascending(const void *first, const void *second) {
    double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

static double median(double *values) {
    qsort(values, RUNS, sizeof *values, ascending);
    return values[RUNS / 2];
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    char preload[4200];
    snprintf(preload, sizeof preload, "LD_PRELOAD=%s", argv[1]);
    double bare[RUNS];
    double preloaded[RUNS];
    for (int run = 0; run < RUNS; run++) {
        bare[run] = milliseconds_of(argv + 2, NULL);
        preloaded[run] = milliseconds_of(argv + 2, preload);
    }
    printf("%s takes %.3f ms, and %.3f ms more with the preload\n", argv[2], median(bare),
           median(preloaded) - median(bare));
    return 0;
}
