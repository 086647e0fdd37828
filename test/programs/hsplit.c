/* Splits the world to the bottom. For each depth, rank 0 prints the level's name, the communicators
 * and the roots' communicators, as world ranks. With an argument it splits at that level only. */
#include "common.h"

#include <radixrank.h>
#include <string.h>

/* Each communicator is printed by the entry of its first member. */
static void print_all(MPI_Comm comm) {
    static char lines[32][128];
    char line[128] = "";
    int members[32], world_rank = rank_in(MPI_COMM_WORLD);
    if (comm != MPI_COMM_NULL) {
        MPI_Gather(&world_rank, 1, MPI_INT, members, 1, MPI_INT, 0, comm);
        for (int i = 0; i < size_of(comm) && rank_in(comm) == 0; i++)
            snprintf(line + strlen(line), 8, "%c%d", i ? ',' : ' ', members[i]);
    }
    MPI_Gather(line, 128, MPI_CHAR, lines, 128, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int i = 0; i < size_of(MPI_COMM_WORLD) && world_rank == 0; i++)
        fputs(lines[i], stdout);
}

static void check_info(MPI_Comm part, MPI_Comm roots, const char **type) {
    int count, index;
    EXPECT(radixrank_comm_get_hlevel_info(part, &count, &index, type) == MPI_SUCCESS);
    EXPECT(index >= 0 && index < count && (roots != MPI_COMM_NULL) == (rank_in(part) == 0));
    if (roots == MPI_COMM_NULL)
        return;
    int bits = 1 << index;
    MPI_Allreduce(MPI_IN_PLACE, &bits, 1, MPI_INT, MPI_BOR, roots);
    EXPECT(count == size_of(roots) && bits == (1 << count) - 1);
}

/* The world's handler is fatal, so these would end the job if they called it. */
static void check_errors(void) {
    MPI_Comm part;
    MPI_Info info;
    const char *type;
    int rank = size_of(MPI_COMM_WORLD), number;
    EXPECT(radixrank_comm_hsplit(MPI_COMM_NULL, 0, MPI_INFO_NULL, &part) == MPI_ERR_COMM);
    EXPECT(radixrank_comm_hsplit(MPI_COMM_WORLD, 0, MPI_INFO_NULL, NULL) == MPI_ERR_ARG);
    EXPECT(radixrank_comm_get_hlevel_info(MPI_COMM_WORLD, &number, &number, &type) == MPI_ERR_COMM);
    MPI_Info_create(&info);
    MPI_Info_set(info, RADIXRANK_INFO_LEVEL, "sockit");
    EXPECT(radixrank_comm_hsplit(MPI_COMM_WORLD, 0, info, &part) == MPI_ERR_INFO_VALUE &&
           part == MPI_COMM_NULL);
    MPI_Info_free(&info);
    EXPECT(radixrank_comm_get_min_hlevel(MPI_COMM_WORLD, 1, &rank, &type) == MPI_ERR_RANK);
}

static void print_shared_levels(void) {
    const char *type;
    int other = 1;
    if (rank_in(MPI_COMM_WORLD) != 0)
        return;
    EXPECT(radixrank_comm_get_min_hlevel(MPI_COMM_WORLD, 1, &other, &type) == MPI_SUCCESS &&
           !strcmp(type, "unknown"));
    fputs("shared:", stdout);
    for (int ranks[2] = {0, 1}; ranks[1] < size_of(MPI_COMM_WORLD); ranks[1] *= 2) {
        EXPECT(radixrank_comm_get_min_hlevel(MPI_COMM_WORLD, 2, ranks, &type) == MPI_SUCCESS);
        printf(" %s", type);
    }
    puts("");
}

int main(int argc, char **argv) {
    MPI_Comm comm = MPI_COMM_WORLD;
    EXPECT(radixrank_comm_hsplit(comm, 0, MPI_INFO_NULL, &(MPI_Comm){0}) == MPI_ERR_OTHER);
    MPI_Init(&argc, &argv);
    check_errors();
    MPI_Info info = MPI_INFO_NULL;
    if (argc > 1) {
        MPI_Info_create(&info);
        MPI_Info_set(info, RADIXRANK_INFO_LEVEL, argv[1]);
    }
    for (int more = 1; more; more = more && argc == 1) {
        MPI_Comm part = MPI_COMM_NULL, roots = MPI_COMM_NULL;
        const char *type = "";
        if (comm != MPI_COMM_NULL)
            EXPECT(radixrank_comm_hsplit_with_roots(comm, info, &part, &roots) == MPI_SUCCESS);
        more = part != MPI_COMM_NULL;
        if (more)
            check_info(part, roots, &type);
        MPI_Allreduce(MPI_IN_PLACE, &more, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        if (!more)
            break;
        int first = rank_in(MPI_COMM_WORLD) == 0;
        printf("%s%s", first ? type : "", first ? ":" : "");
        print_all(part);
        fputs(first ? " roots" : "", stdout);
        print_all(roots);
        fputs(first ? "\n" : "", stdout);
        comm = part;
    }
    if (argc == 1)
        print_shared_levels();
    MPI_Finalize();
    return 0;
}
