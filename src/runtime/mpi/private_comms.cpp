#include "runtime/mpi/private_comms.hpp"

namespace radixrank {

std::unique_ptr<PrivateComms> PrivateComms::create(const Exchange &everyone, bool with_single) {
    auto comms = std::make_unique<PrivateComms>();
    // Not a duplicate, which would run the callbacks of any attributes.
    comms->job_ = everyone.split(0, everyone.rank());
    check(RR_MPI(Comm_set_errhandler)(comms->job_.comm, MPI_ERRORS_RETURN));
    if (with_single) {
        const int none = 0;
        comms->single_ = OwnedComm::made_by([&](MPI_Comm *made) {
            return RR_MPI(Graph_create)(MPI_COMM_SELF, 1, &none, &none, 0, made);
        });
        check(RR_MPI(Comm_set_errhandler)(comms->single_.comm, MPI_ERRORS_RETURN));
    }
    return comms;
}

} // namespace radixrank
