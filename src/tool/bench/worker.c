/* The MPI program that `radixrank bench` launches.
 *
 *   worker GROUP_SIZE SECONDS COLLECTIVE,... BYTES,... [RANKS_FILE]
 *
 * For each group that took part, rank 0 prints
 *
 *   radixrank-bench COLLECTIVE one|all BYTES_ASKED BYTES_MOVED SECONDS_PER_CALL
 *
 * For `bench --costs`, the ranks are the slots of a hierarchy with these counts:
 *
 *   worker costs SECONDS COUNT,... [RANKS_FILE]
 *
 * For each level that divides them, rank 0 prints the fields of LevelSample in level_costs.hpp:
 *
 *   radixrank-costs LEVEL LATENCY ALONE TOGETHER OVERHEAD WAITING
 *
 * RANKS_FILE lists the rank of each launcher rank, for simulators that take no preload. With no
 * arguments it only starts and stops MPI, and rank 0 prints "radixrank-bench started". */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct setup {
    MPI_Comm world;
    MPI_Comm group;
    int rank;
    int size;
    int group_size;
    double window;
};

static void require(int condition, const char *problem) {
    if (!condition) {
        fprintf(stderr, "radixrank: the benchmark %s.\n", problem);
        MPI_Abort(MPI_COMM_WORLD, 1);
        exit(1);
    }
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require(memory != NULL, "is out of memory; choose smaller --sizes");
    return memory;
}

static int rank_from_file(const char *path, int launcher_rank, int size) {
    int *ranks = allocate(size, sizeof *ranks);
    if (launcher_rank == 0) {
        FILE *file = fopen(path, "r");
        require(file != NULL, "cannot read its list of ranks");
        char line[32];
        int count = 0;
        for (; count <= size && fgets(line, sizeof line, file); count++)
            ranks[count % size] = (int)strtol(line, NULL, 10);
        fclose(file);
        require(count == size, "was launched on more or fewer ranks than --hierarchy describes");
    }
    MPI_Bcast(ranks, size, MPI_INT, 0, MPI_COMM_WORLD);
    int rank = ranks[launcher_rank];
    free(ranks);
    return rank;
}

/* As in the paper, a size is the group's size times the count. */
static void call(const char *collective, void *in, void *out, int count, MPI_Comm group) {
    if (strcmp(collective, "alltoall") == 0)
        MPI_Alltoall(in, count, MPI_BYTE, out, count, MPI_BYTE, group);
    else if (strcmp(collective, "allgather") == 0)
        MPI_Allgather(in, count, MPI_BYTE, out, count, MPI_BYTE, group);
    else
        MPI_Allreduce(in, out, count, MPI_BYTE, MPI_BOR, group);
}

/* Calls in batches until the window has passed. The group's first rank sizes each batch, so that
 * all stop together and few broadcasts are needed. */
static double seconds_per_call(const struct setup *s, const char *collective, void *in, void *out,
                               int count) {
    double start = MPI_Wtime();
    double elapsed = 0;
    double calls = 0;
    for (int batch = 1; batch > 0; MPI_Bcast(&batch, 1, MPI_INT, 0, s->group)) {
        for (int i = 0; i < batch; i++)
            call(collective, in, out, count, s->group);
        calls += batch;
        elapsed = MPI_Wtime() - start;
        double fitting = elapsed > 0 ? calls * (s->window - elapsed) / elapsed : calls;
        double most = calls < 1e6 ? 4 * calls : 4e6;
        batch = fitting <= 0 ? 0 : 1 + (int)(fitting < most ? fitting : most);
    }
    return elapsed / calls;
}

static void measure(const struct setup *s, const char *collective, long long bytes) {
    int count = bytes < s->group_size ? 1 : (int)(bytes / s->group_size);
    size_t moved = (size_t)count * s->group_size;
    char *in = allocate(moved, 1);
    char *out = allocate(moved, 1);
    double *times = allocate(s->rank == 0 ? s->size : 1, sizeof *times);
    memset(in, 1, moved);
    call(collective, in, out, count, s->group); /* opens connections and touches the pages */
    for (int all = 0; all < 2; all++) {
        int members = all ? s->size : s->group_size;
        MPI_Barrier(s->world);
        double time = s->rank < members ? seconds_per_call(s, collective, in, out, count) : 0;
        MPI_Gather(&time, 1, MPI_DOUBLE, times, 1, MPI_DOUBLE, 0, s->world);
        for (int first = 0; s->rank == 0 && first < members; first += s->group_size)
            printf("radixrank-bench %s %s %lld %zu %.6e\n", collective, all ? "all" : "one", bytes,
                   moved, times[first]);
    }
    fflush(stdout);
    free(times);
    free(out);
    free(in);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Ranks that spin in MPI_Barrier would slow a pair that shares cores with them. */
static void sleep_until_all_come(MPI_Comm world) {
    MPI_Request request;
    MPI_Ibarrier(world, &request);
    for (int has_ended = 0; !has_ended; MPI_Test(&request, &has_ended, MPI_STATUS_IGNORE))
        usleep(5000);
}

/* Between rank 0, which gets the result, and `peer`. It is the median over batches of round trips,
 * so that an interruption leaves no trace. A message's first byte says whether a batch follows. */
static double nanoseconds_one_way(const struct setup *s, int peer, int bytes, int trips) {
    enum { MOST_BATCHES = 4096 };
    double times[MOST_BATCHES] = {0};
    int batches = 0;
    int takes_part = s->rank == 0 || s->rank == peer;
    char *message = allocate(takes_part ? bytes : 1, 1);
    MPI_Barrier(s->world);
    double end = MPI_Wtime() + s->window;
    for (message[0] = (char)takes_part; message[0]; batches++) {
        double start = MPI_Wtime();
        message[0] = (char)(batches < 2 || (batches + 1 < MOST_BATCHES && start < end));
        for (int i = 0; i < trips; i++) {
            if (s->rank == 0)
                MPI_Send(message, bytes, MPI_BYTE, peer, 0, s->world);
            MPI_Recv(message, bytes, MPI_BYTE, peer - s->rank, 0, s->world, MPI_STATUS_IGNORE);
            if (s->rank == peer)
                MPI_Send(message, bytes, MPI_BYTE, 0, 0, s->world);
        }
        times[batches] = MPI_Wtime() - start;
    }
    sleep_until_all_come(s->world);
    free(message);
    qsort(times, batches, sizeof *times, by_value);
    return 1e9 * times[batches / 2] / trips / 2;
}

/* For each peer of an Alltoall in all groups at once, at their mean rate. Rank 0 gets the result.
 */
static double nanoseconds_per_block(const struct setup *s, int bytes) {
    char *in = allocate(s->group_size, bytes);
    char *out = allocate(s->group_size, bytes);
    memset(in, 1, (size_t)s->group_size * bytes);
    call("alltoall", in, out, bytes, s->group);
    MPI_Barrier(s->world);
    double rate = (s->group_size - 1) / seconds_per_call(s, "alltoall", in, out, bytes);
    double sum = 1;
    MPI_Reduce(&rate, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, s->world);
    free(out);
    free(in);
    return 1e9 * s->size / sum;
}

/* Of the time in which the ranks could have run, by Linux's count. Rank 0 gets the result. */
static double share_without_a_core(const struct setup *s) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/schedstat", "r");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    char *rest = NULL;
    double running = strtod(line, &rest);
    double waiting = strtod(rest, NULL);
    double share = waiting / (running + waiting + 1);
    double sum = 0;
    MPI_Reduce(&share, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, s->world);
    return sum / s->size;
}

/* Ranks that are `stride` apart, `count` in a row, part at this level and at no other. */
static void measure_level(struct setup *s, int level, int count, int stride) {
    enum { TINY = 8, BLOCK = 256 << 10, LONG = 4 << 20 };
    double latency = nanoseconds_one_way(s, stride, TINY, 8);
    double alone = nanoseconds_one_way(s, stride, LONG, 1) / LONG;

    s->group_size = count;
    MPI_Comm_split(s->world, s->rank - s->rank / stride % count * stride, s->rank, &s->group);
    double together = nanoseconds_per_block(s, BLOCK) / BLOCK;
    double overhead = nanoseconds_per_block(s, TINY) / BLOCK;
    MPI_Comm_free(&s->group);

    double waiting = share_without_a_core(s);
    if (s->rank == 0)
        printf("radixrank-costs %d %.6e %.6e %.6e %.6e %.6e\n", level, latency, alone, together,
               overhead, waiting);
}

static struct setup set_up(const char *seconds, const char *ranks_file) {
    struct setup s = {.window = strtod(seconds, NULL)};
    MPI_Comm_rank(MPI_COMM_WORLD, &s.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &s.size);
    if (ranks_file)
        s.rank = rank_from_file(ranks_file, s.rank, s.size);
    MPI_Comm_split(MPI_COMM_WORLD, 0, s.rank, &s.world);
    return s;
}

static void run_costs(int argc, char **argv) {
    struct setup s = set_up(argv[2], argc > 4 ? argv[4] : NULL);
    int stride = s.size;
    int level = 0;
    for (const char *text = argv[3]; text; text = strchr(text + 1, ','), level++) {
        int count = (int)strtol(text + (*text == ','), NULL, 10);
        require(count > 0 && stride % count == 0, "needs a hierarchy that divides the job");
        stride /= count;
        if (count > 1)
            measure_level(&s, level, count, stride);
    }
    MPI_Comm_free(&s.world);
}

static void run(int argc, char **argv) {
    struct setup s = set_up(argv[2], argc > 5 ? argv[5] : NULL);
    s.group_size = (int)strtol(argv[1], NULL, 10);
    require(s.group_size > 0 && s.size % s.group_size == 0, "needs groups that divide the job");
    MPI_Comm_split(s.world, s.rank / s.group_size, s.rank, &s.group);

    char *rest = NULL;
    for (char *name = strtok_r(argv[3], ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        for (const char *size = argv[4]; size; size = strchr(size + 1, ','))
            measure(&s, name, strtoll(size + (*size == ','), NULL, 10));
    MPI_Comm_free(&s.group);
    MPI_Comm_free(&s.world);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 3 && strcmp(argv[1], "costs") == 0)
        run_costs(argc, argv);
    else if (argc > 4)
        run(argc, argv);
    else if (rank == 0)
        puts("radixrank-bench started");
    fflush(stdout);
    MPI_Finalize();
    return 0;
}
