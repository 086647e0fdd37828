/* Attributes on MPI_COMM_WORLD, through the present and the deprecated functions. */
#include "common.h"

static int copies_from_world;
static int deletes_from_world;
static int deletes_elsewhere;
static int state;

static int copy(MPI_Comm comm, int keyval, void *extra, void *in, void *out, int *flag) {
    (void)keyval;
    EXPECT(extra == &state);
    copies_from_world += comm == MPI_COMM_WORLD;
    *(void **)out = in;
    *flag = 1;
    return MPI_SUCCESS;
}

static int delete(MPI_Comm comm, int keyval, void *value, void *extra) {
    (void)keyval, (void)value;
    EXPECT(extra == &state);
    ++*(comm == MPI_COMM_WORLD ? &deletes_from_world : &deletes_elsewhere);
    return MPI_SUCCESS;
}

static int *attribute(MPI_Comm comm, int keyval) {
    int *value = NULL;
    int *old_style = NULL;
    int found;
    MPI_Comm_get_attr(comm, keyval, &value, &found);
    MPI_Attr_get(comm, keyval, &old_style, &found);
    EXPECT(value == old_style);
    return found ? value : NULL;
}

static void check_user_attribute(int deprecated) {
    int keyval;
    int payload;
    copies_from_world = deletes_from_world = deletes_elsewhere = 0;
    (deprecated ? MPI_Keyval_create : MPI_Comm_create_keyval)(copy, delete, &keyval, &state);
    (deprecated ? MPI_Attr_put : MPI_Comm_set_attr)(MPI_COMM_WORLD, keyval, &payload);
    EXPECT(attribute(MPI_COMM_WORLD, keyval) == &payload);

    MPI_Comm copies[2];
    MPI_Request request;
    MPI_Comm_dup(MPI_COMM_WORLD, &copies[0]);
    MPI_Comm_idup(MPI_COMM_WORLD, &copies[1], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++) {
        EXPECT(attribute(copies[i], keyval) == &payload);
        MPI_Comm_free(&copies[i]);
    }
    EXPECT(copies_from_world == 2 && deletes_elsewhere == 2);

    (deprecated ? MPI_Attr_delete : MPI_Comm_delete_attr)(MPI_COMM_WORLD, keyval);
    EXPECT(deletes_from_world == 1 && !attribute(MPI_COMM_WORLD, keyval));
    MPI_Comm_free_keyval(&keyval);
}

/* Printed, to be compared with a run without the library. */
static void print_predefined(const char *title, MPI_Comm comm) {
    const int keyvals[] = {MPI_TAG_UB, MPI_IO,           MPI_WTIME_IS_GLOBAL,
                           MPI_APPNUM, MPI_LASTUSEDCODE, MPI_UNIVERSE_SIZE};
    if (rank_in(MPI_COMM_WORLD) != 0)
        return;
    printf("%s:", title);
    for (size_t i = 0; i < sizeof keyvals / sizeof *keyvals; i++) {
        const int *value = attribute(comm, keyvals[i]);
        printf(" %d", value ? *value : -999);
    }
    printf("\n");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    print_map(MPI_COMM_WORLD);
    check_user_attribute(0);
    check_user_attribute(1);

    MPI_Comm copy_of_world;
    MPI_Comm copy_of_copy;
    MPI_Comm part;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy_of_world);
    MPI_Comm_dup(copy_of_world, &copy_of_copy);
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &part);
    EXPECT(attribute(MPI_COMM_WORLD, MPI_TAG_UB) && attribute(copy_of_copy, MPI_TAG_UB));
    print_predefined("world", MPI_COMM_WORLD);
    print_predefined("duplicate", copy_of_copy);
    print_predefined("split", part);
    MPI_Comm_free(&part);
    MPI_Comm_free(&copy_of_copy);
    MPI_Comm_free(&copy_of_world);
    MPI_Finalize();
    return 0;
}
