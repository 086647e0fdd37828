// A C++ program, which also uses MPI-2's C++ classes where the MPI still has them.
#include "common.h"

#if defined MPICH_VERSION && __has_include(<mpicxx.h>) || OMPI_BUILD_CXX_BINDINGS
namespace {

int seen_world = 0;

int copy(const MPI::Comm &comm, int /*keyval*/, void * /*extra*/, void *in, void *out, bool &flag) {
    seen_world += comm == MPI::COMM_WORLD ? 1 : 0;
    *static_cast<void **>(out) = in;
    flag = true;
    return MPI_SUCCESS;
}

int remove_attribute(MPI::Comm &comm, int /*keyval*/, void * /*value*/, void * /*extra*/) {
    seen_world += comm == MPI::COMM_WORLD ? 1 : 0;
    return MPI_SUCCESS;
}

void handle(MPI::Comm &comm, int * /*code*/, ...) { seen_world += comm == MPI::COMM_WORLD ? 1 : 0; }

void check_classes() {
    EXPECT(MPI::COMM_WORLD.Get_rank() == rank_in(MPI_COMM_WORLD));
    const int keyval = MPI::Comm::Create_keyval(copy, remove_attribute, nullptr);
    MPI::COMM_WORLD.Set_attr(keyval, &seen_world);
    MPI::COMM_WORLD.Dup().Free();
    MPI::COMM_WORLD.Delete_attr(keyval);
    EXPECT(seen_world == 2);
    MPI::COMM_WORLD.Set_errhandler(MPI::Comm::Create_errhandler(handle));
    MPI::COMM_WORLD.Call_errhandler(MPI_ERR_OTHER);
    EXPECT(seen_world == 3);
}

} // namespace
#else
static void check_classes() {}
#endif

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    check_classes();
    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
