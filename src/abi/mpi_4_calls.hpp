// The calls of MPI 4 that the runtime hooks, for a header that lacks them. With these, a runtime
// built from Open MPI 4's header serves Open MPI 5, which has them though it reports MPI 3.1.
#pragma once

#include "abi/mpi_unlinked.hpp"

#include <type_traits>

#if MPI_VERSION < 4 && !(defined OPEN_MPI && OMPI_MAJOR_VERSION >= 5)

#ifdef OPEN_MPI
using MPI_Session = struct ompi_instance_t *;
#define MPI_COMM_TYPE_HW_UNGUIDED 12
#define MPI_COMM_TYPE_HW_GUIDED 13
#else
using MPI_Session = int;
#ifndef MPI_COMM_TYPE_HW_GUIDED
#define MPI_COMM_TYPE_HW_GUIDED 2
#define MPI_COMM_TYPE_HW_UNGUIDED 3
#endif
#endif

namespace radixrank {

template <class... Parameters>
auto persistent_form_of(int (*)(Parameters...)) -> int (&)(Parameters..., MPI_Info, MPI_Request *);

} // namespace radixrank

#define RR_DECLARE_PERSISTENT(name)                                                                \
    std::remove_reference_t<decltype(radixrank::persistent_form_of(PMPI_##name))> PMPI_##name##_init

extern "C" {

RR_DECLARE_PERSISTENT(Allgather);
RR_DECLARE_PERSISTENT(Allgatherv);
RR_DECLARE_PERSISTENT(Allreduce);
RR_DECLARE_PERSISTENT(Alltoall);
RR_DECLARE_PERSISTENT(Alltoallv);
RR_DECLARE_PERSISTENT(Alltoallw);
RR_DECLARE_PERSISTENT(Barrier);
RR_DECLARE_PERSISTENT(Bcast);
RR_DECLARE_PERSISTENT(Exscan);
RR_DECLARE_PERSISTENT(Gather);
RR_DECLARE_PERSISTENT(Gatherv);
RR_DECLARE_PERSISTENT(Neighbor_allgather);
RR_DECLARE_PERSISTENT(Neighbor_allgatherv);
RR_DECLARE_PERSISTENT(Neighbor_alltoall);
RR_DECLARE_PERSISTENT(Neighbor_alltoallv);
RR_DECLARE_PERSISTENT(Neighbor_alltoallw);
RR_DECLARE_PERSISTENT(Reduce);
RR_DECLARE_PERSISTENT(Reduce_scatter);
RR_DECLARE_PERSISTENT(Reduce_scatter_block);
RR_DECLARE_PERSISTENT(Scan);
RR_DECLARE_PERSISTENT(Scatter);
RR_DECLARE_PERSISTENT(Scatterv);

int PMPI_Comm_create_from_group(MPI_Group, const char *, MPI_Info, MPI_Errhandler, MPI_Comm *);
int PMPI_Comm_idup_with_info(MPI_Comm, MPI_Info, MPI_Comm *, MPI_Request *);
int PMPI_Intercomm_create_from_groups(MPI_Group, int, MPI_Group, int, const char *, MPI_Info,
                                      MPI_Errhandler, MPI_Comm *);
int PMPI_Isendrecv(const void *, int, MPI_Datatype, int, int, void *, int, MPI_Datatype, int, int,
                   MPI_Comm, MPI_Request *);
int PMPI_Isendrecv_replace(void *, int, MPI_Datatype, int, int, int, int, MPI_Comm, MPI_Request *);
int PMPI_Psend_init(const void *, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Info,
                    MPI_Request *);
int PMPI_Group_from_session_pset(MPI_Session, const char *, MPI_Group *);
int PMPI_Session_get_num_psets(MPI_Session, MPI_Info, int *);
int PMPI_Session_get_nth_pset(MPI_Session, MPI_Info, int, int *, char *);
int PMPI_Session_get_pset_info(MPI_Session, const char *, MPI_Info *);
}

#endif
