/* Prints this MPI's ABI if the shim's constants for it are those of its header. Link it with
 * src/abi/abis.c and constants.c. */
#include "abi/constants.h"
#include "common.h"

#include <dlfcn.h>

static void *variable(const char *name) { return dlsym(RTLD_DEFAULT, name); }

static bool defines(const void *library, const char *name) {
    (void)library;
    return variable(name);
}

#define EXPECT_SAME(ours, theirs) EXPECT(c.ours == (rr_word)(theirs))

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    enum rr_abi abi = rr_abi_of(NULL, defines);
    struct rr_constants c = rr_constants_of(abi, variable);
    EXPECT(sizeof(MPI_Comm) == (c.handles_are_ints ? sizeof(int) : sizeof(rr_word)));
    EXPECT(MPI_MAX_OBJECT_NAME <= RR_MAX_OBJECT_NAME && MPI_SUCCESS == (int)RR_MPI_SUCCESS);
    EXPECT_SAME(comm_world, MPI_COMM_WORLD);
    EXPECT_SAME(comm_null, MPI_COMM_NULL);
    EXPECT_SAME(info_null, MPI_INFO_NULL);
#ifdef MPI_SESSION_NULL
    EXPECT_SAME(session_null, MPI_SESSION_NULL);
#endif
    EXPECT_SAME(errors_return, MPI_ERRORS_RETURN);
    EXPECT_SAME(errors_are_fatal, MPI_ERRORS_ARE_FATAL);
    EXPECT_SAME(int_type, MPI_INT);
    EXPECT_SAME(sum, MPI_SUM);
    EXPECT_SAME(min, MPI_MIN);
    EXPECT_SAME(status_ignore, MPI_STATUS_IGNORE);
    EXPECT(c.err_arg == MPI_ERR_ARG && c.err_other == MPI_ERR_OTHER);
    EXPECT(c.err_unsupported_operation == MPI_ERR_UNSUPPORTED_OPERATION);
    EXPECT(c.lastusedcode == MPI_LASTUSEDCODE);
    const int inherited[] = {MPI_TAG_UB,          MPI_HOST,          MPI_IO,
                             MPI_WTIME_IS_GLOBAL, MPI_UNIVERSE_SIZE, MPI_APPNUM};
    for (size_t i = 0; i < sizeof inherited / sizeof *inherited; i++)
        EXPECT(c.inherited_keyvals[i] == inherited[i]);
    puts(rr_abi_name(abi));
    MPI_Finalize();
    return 0;
}
