/* Prints the map of a session's mpi://WORLD, and rank 0's other process sets of ours with their
 * sizes. It calls MPI_Init "before" or "after" the session starts, or "never". With "early", it
 * calls MPI_Init before, and MPI_Finalize while the session is still in use. */
#include "common.h"

#include <string.h>

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
static MPI_Comm comm_of(MPI_Session session, const char *name) {
    MPI_Group group;
    MPI_Comm comm;
    MPI_Group_from_session_pset(session, name, &group);
    MPI_Comm_create_from_group(group, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&group);
    return comm;
}

int main(int argc, char **argv) {
    MPI_Session session;
    int ends_early = !strcmp(argv[1], "early");
    if (ends_early || !strcmp(argv[1], "before"))
        MPI_Init(&argc, &argv);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    if (!strcmp(argv[1], "after"))
        MPI_Init(&argc, &argv);
    MPI_Comm world = comm_of(session, "mpi://WORLD");
    print_map(world);
    int count, found, has_world = strcmp(argv[1], "never") != 0;
    EXPECT(!has_world || rank_in(world) == rank_in(MPI_COMM_WORLD));

    MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
    for (int i = 0; i < count; i++) {
        char name[256], size[16];
        int length = 0;
        MPI_Session_get_nth_pset(session, MPI_INFO_NULL, i, &length, name);
        MPI_Session_get_nth_pset(session, MPI_INFO_NULL, i, &length, name);
        if (strncmp(name, "radixrank:", 10) != 0)
            continue;
        MPI_Info info;
        MPI_Group group;
        int own;
        MPI_Session_get_pset_info(session, name, &info);
        MPI_Info_get_string(info, "mpi_size", &(int){16}, size, &found);
        MPI_Group_from_session_pset(session, name, &group);
        MPI_Group_rank(group, &own);
        EXPECT(own == (strstr(name, "node") ? rank_in(world) / 2 : 0));
        if (rank_in(world) == 0)
            printf("%s %s\n", name, size);
        MPI_Group_free(&group);
        MPI_Info_free(&info);
    }
    if (ends_early) {
        MPI_Finalize();
        MPI_Comm part;
        MPI_Comm_split(world, 0, 0, &part);
        MPI_Bcast(&count, 1, MPI_INT, 0, part);
        MPI_Comm_free(&part);
    }
    MPI_Comm_free(&world);
    MPI_Session_finalize(&session);
    if (has_world && !ends_early)
        MPI_Finalize();
    return 0;
}
#else
int main(void) { return 77; }
#endif
