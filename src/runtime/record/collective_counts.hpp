// What each collective call sends, as one member sees it. Each function has the signature of the
// MPI function of its name, and reads only the arguments that MPI says are significant on this
// rank.
#pragma once

#include "runtime/mpi/numbers.hpp"

#include <utility>
#include <vector>

namespace radixrank {

struct CallCounts {
    MPI_Comm comm;
    bool counts_call = false; // true on just one member
    int root = 0;
    MPI_Count bytes = 0;
    int senders = 1;                                    // among whom those bytes are shared
    bool by_size = true;                                // its algorithm may depend on its size
    std::vector<std::pair<int, MPI_Count>> blocks = {}; // for each peer, where the arguments say
};

namespace counts_of_call {

CallCounts barrier(MPI_Comm comm);
CallCounts bcast(void *buffer, MPI_Count count, MPI_Datatype type, int root, MPI_Comm comm);
CallCounts reduce(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                  int root, MPI_Comm comm);
CallCounts allreduce(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                     MPI_Comm comm);
CallCounts reduce_scatter(const void *send, void *receive, Numbers counts, MPI_Datatype type,
                          MPI_Op op, MPI_Comm comm);
CallCounts reduce_scatter_block(const void *send, void *receive, MPI_Count count, MPI_Datatype type,
                                MPI_Op op, MPI_Comm comm);
CallCounts gather(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                  MPI_Count receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
CallCounts scatter(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                   MPI_Count receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
CallCounts gatherv(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                   Numbers receive_counts, Numbers places, MPI_Datatype receive_type, int root,
                   MPI_Comm comm);
CallCounts scatterv(const void *send, Numbers send_counts, Numbers places, MPI_Datatype send_type,
                    void *receive, MPI_Count receive_count, MPI_Datatype receive_type, int root,
                    MPI_Comm comm);
CallCounts allgather(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                     MPI_Count receive_count, MPI_Datatype receive_type, MPI_Comm comm);
CallCounts allgatherv(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                      Numbers receive_counts, Numbers places, MPI_Datatype receive_type,
                      MPI_Comm comm);
CallCounts alltoall(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                    MPI_Count receive_count, MPI_Datatype receive_type, MPI_Comm comm);
CallCounts alltoallv(const void *send, Numbers send_counts, Numbers send_places,
                     MPI_Datatype send_type, void *receive, Numbers receive_counts,
                     Numbers receive_places, MPI_Datatype receive_type, MPI_Comm comm);
CallCounts alltoallw(const void *send, Numbers send_counts, Numbers send_places,
                     const MPI_Datatype *send_types, void *receive, Numbers receive_counts,
                     Numbers receive_places, const MPI_Datatype *receive_types, MPI_Comm comm);
CallCounts neighbor_allgather(const void *send, MPI_Count send_count, MPI_Datatype send_type,
                              void *receive, MPI_Count receive_count, MPI_Datatype receive_type,
                              MPI_Comm comm);
CallCounts neighbor_allgatherv(const void *send, MPI_Count send_count, MPI_Datatype send_type,
                               void *receive, Numbers receive_counts, Numbers places,
                               MPI_Datatype receive_type, MPI_Comm comm);
CallCounts neighbor_alltoallv(const void *send, Numbers send_counts, Numbers send_places,
                              MPI_Datatype send_type, void *receive, Numbers receive_counts,
                              Numbers receive_places, MPI_Datatype receive_type, MPI_Comm comm);
CallCounts neighbor_alltoallw(const void *send, Numbers send_counts, Numbers send_places,
                              const MPI_Datatype *send_types, void *receive, Numbers receive_counts,
                              Numbers receive_places, const MPI_Datatype *receive_types,
                              MPI_Comm comm);

} // namespace counts_of_call
} // namespace radixrank
