/* Prints the maps of two splits, a duplicate and a grid, and what the hardware splits give. */
#include "common.h"

static void hardware_splits(void) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Comm part, comm = MPI_COMM_WORLD;
    MPI_Info info;
    char name[32];
    int found, first = rank_in(comm) == 0;
    MPI_Info_create(&info);
    while (MPI_Comm_split_type(comm, MPI_COMM_TYPE_HW_UNGUIDED, 0, info, &part),
           part != MPI_COMM_NULL) {
        MPI_Info_get_string(info, "mpi_hw_resource_type", &(int){32}, name, &found);
        if (first)
            printf("%s %d, ", name, size_of(part));
        comm = part;
    }
    MPI_Info_set(info, "mpi_hw_resource_type", "hwloc://Package");
    int absent = rank_in(MPI_COMM_WORLD) == 1;
    MPI_Comm_split_type(MPI_COMM_WORLD, absent ? MPI_UNDEFINED : MPI_COMM_TYPE_HW_GUIDED, 0, info,
                        &part);
    EXPECT(absent == (part == MPI_COMM_NULL));
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
    if (first)
        printf("guided %d, shared %d\n", size_of(part), size_of(comm));
    MPI_Info_free(&info);
#else
    if (rank_in(MPI_COMM_WORLD) == 0)
        puts("none");
#endif
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm comms[4];
    int size = size_of(MPI_COMM_WORLD), periodic = 1, kind;
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comms[0]);
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comms[1]);
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[2]);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &comms[3]);
    MPI_Topo_test(comms[3], &kind);
    EXPECT(kind == MPI_CART);
    for (int i = 0; i < 4 && argc == 1; i++)
        print_map(comms[i]);
    if (argc > 1)
        hardware_splits();
    MPI_Finalize();
    return 0;
}
