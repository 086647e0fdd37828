/* Whatever is asked of MPI_COMM_WORLD, or made from it, agrees with its rank. */
#include "common.h"

#include <string.h>

#ifdef MPI_ABI_VERSION
#define MPI_Comm_c2f MPI_Comm_toint
#define MPI_Comm_f2c MPI_Comm_fromint
#endif

static void check_handle(int rank) {
    int result;
    MPI_Comm copy;
    MPI_Comm_compare(MPI_COMM_WORLD, MPI_COMM_WORLD, &result);
    EXPECT(result == MPI_IDENT);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_compare(copy, MPI_COMM_WORLD, &result);
    EXPECT(result == MPI_CONGRUENT && rank_in(copy) == rank);
    MPI_Comm_free(&copy);
    EXPECT(MPI_Comm_f2c(MPI_Comm_c2f(MPI_COMM_WORLD)) == MPI_COMM_WORLD);

    char name[MPI_MAX_OBJECT_NAME];
    MPI_Comm_get_name(MPI_COMM_WORLD, name, &result);
    EXPECT(strcmp(name, "MPI_COMM_WORLD") == 0);
    MPI_Comm_set_name(MPI_COMM_WORLD, "everyone");
    MPI_Comm_get_name(MPI_COMM_WORLD, name, &result);
    EXPECT(strcmp(name, "everyone") == 0);
    MPI_Topo_test(MPI_COMM_WORLD, &result);
    EXPECT(result == MPI_UNDEFINED);

    copy = MPI_COMM_WORLD;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    EXPECT(MPI_Comm_free(&copy) != MPI_SUCCESS);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

static void check_derived(int rank, int size) {
    MPI_Group group;
    MPI_Comm comm;
    int in_group;
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    MPI_Group_rank(group, &in_group);
    EXPECT(in_group == rank);
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comm);
    EXPECT(rank_in(comm) == rank);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);

    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &comm);
    EXPECT(rank_in(comm) == rank / 2);
    MPI_Comm bridge;
    MPI_Intercomm_create(comm, 0, MPI_COMM_WORLD, 1 - rank % 2, 7, &bridge);
    int partner = -1;
    MPI_Sendrecv(&rank, 1, MPI_INT, rank / 2, 0, &partner, 1, MPI_INT, rank / 2, 0, bridge,
                 MPI_STATUS_IGNORE);
    EXPECT(partner == (rank ^ 1));
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&comm);

    int periodic = 0;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &comm);
    EXPECT(rank_in(comm) == rank);
    MPI_Comm_free(&comm);
}

static void check_window_and_file(int rank, int size) {
    static _Alignas(64) int cell = -1;
    MPI_Win window;
    MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    EXPECT(cell == (rank + size - 1) % size);
    MPI_Win_free(&window);

    MPI_File file;
    int got = -1;
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    EXPECT(MPI_File_open(MPI_COMM_WORLD, "ranks.bin", mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_read_at(file, rank * (MPI_Offset)sizeof rank, &got, 1, MPI_INT, MPI_STATUS_IGNORE);
    EXPECT(got == rank);
    MPI_File_close(&file);
}

/* What depends on the MPI is printed, to be compared with a run without the library. */
static void print_facts(void) {
    MPI_Info info;
    int keys;
    int found;
    printf("fortran handle %d\n", (int)MPI_Comm_c2f(MPI_COMM_WORLD));
    MPI_Comm_get_info(MPI_COMM_WORLD, &info);
    MPI_Info_get_nkeys(info, &keys);
    for (int i = 0; i < keys; i++) {
        char key[MPI_MAX_INFO_KEY + 1];
        char value[256];
        MPI_Info_get_nthkey(info, i, key);
        MPI_Info_get(info, key, sizeof value - 1, value, &found);
        /* Intel MPI shows the number of the communicator behind the handle. */
        printf("info %s=%s\n", key, strcmp(key, "comm_id") == 0 ? "" : value);
    }
    MPI_Info_free(&info);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD);
    print_map(MPI_COMM_WORLD);
    if (rank == 0)
        print_facts();
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "mpi_assert_no_any_source", "true");
    check_handle(rank);
    check_derived(rank, size_of(MPI_COMM_WORLD));
    check_window_and_file(rank, size_of(MPI_COMM_WORLD));
    MPI_Comm_set_info(MPI_COMM_WORLD, hints);
    MPI_Info_free(&hints);
    if (rank == 0)
        print_facts();
    MPI_Finalize();
    return 0;
}
