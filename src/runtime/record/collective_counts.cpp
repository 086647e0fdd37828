#include "runtime/record/collective_counts.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/calls.hpp"
#include "runtime/record/recorded_comm.hpp"

namespace radixrank::counts_of_call {
namespace {

// On an intercommunicator, the remote group.
int peers_of(MPI_Comm comm) {
    int peers = size_of(comm);
    if (is_inter(comm))
        check(RR_MPI(Comm_remote_size)(comm, &peers));
    return peers;
}

bool is_root(MPI_Comm comm, int root) {
    return root == (is_inter(comm) ? MPI_ROOT : rank_in(comm));
}

// The root counts the call and all its bytes.
CallCounts counted_by_root(MPI_Comm comm, MPI_Count bytes) {
    return {.comm = comm, .counts_call = true, .root = rank_in(comm), .bytes = bytes};
}

// Where there is no root, rank 0 does.
CallCounts counted_by_first(MPI_Comm comm, MPI_Count bytes) {
    const bool is_first = rank_in(comm) == 0;
    return {.comm = comm, .counts_call = is_first, .bytes = is_first ? bytes : 0};
}

// Where the arguments say who gets what, each member counts its own blocks.
class Blocks {
public:
    explicit Blocks(MPI_Comm comm)
        : counts_{.comm = comm, .counts_call = rank_in(comm) == 0, .by_size = false},
          self_(is_inter(comm) ? MPI_PROC_NULL : rank_in(comm)) {}

    void add(int peer, MPI_Count bytes) {
        counts_.bytes += bytes;
        if (bytes > 0 && peer != self_)
            counts_.blocks.emplace_back(peer, bytes);
    }

    CallCounts finish() { return std::move(counts_); }

private:
    CallCounts counts_;
    int self_;
};

template <class BytesForPeer>
CallCounts to_all_peers(MPI_Comm comm, BytesForPeer bytes_for) {
    Blocks blocks(comm);
    const int peers = peers_of(comm);
    for (int peer = 0; peer < peers; peer++)
        blocks.add(peer, bytes_for(peer));
    return blocks.finish();
}

template <class BytesOfBlock>
CallCounts to_neighbours(MPI_Comm comm, BytesOfBlock bytes_of) {
    Blocks blocks(comm);
    const auto kept = destinations_of(comm);
    const std::vector<int> &destinations = *kept;
    for (int block = 0; block < count_of(destinations); block++)
        if (destinations[block] != MPI_PROC_NULL)
            blocks.add(destinations[block], bytes_of(block));
    return blocks.finish();
}

} // namespace

CallCounts barrier(MPI_Comm comm) { return counted_by_first(comm, 0); }

CallCounts bcast(void *, MPI_Count count, MPI_Datatype type, int root, MPI_Comm comm) {
    return is_root(comm, root) ? counted_by_root(comm, bytes_in(count, type))
                               : CallCounts{.comm = comm};
}

CallCounts reduce(const void *, void *, MPI_Count count, MPI_Datatype type, MPI_Op, int root,
                  MPI_Comm comm) {
    return bcast(nullptr, count, type, root, comm);
}

CallCounts allreduce(const void *, void *, MPI_Count count, MPI_Datatype type, MPI_Op,
                     MPI_Comm comm) {
    return counted_by_first(comm, bytes_in(count, type));
}

CallCounts reduce_scatter(const void *, void *, Numbers counts, MPI_Datatype type, MPI_Op,
                          MPI_Comm comm) {
    return counted_by_first(comm, bytes_in(counts.sum(size_of(comm)), type));
}

CallCounts reduce_scatter_block(const void *, void *, MPI_Count count, MPI_Datatype type, MPI_Op,
                                MPI_Comm comm) {
    return counted_by_first(comm, bytes_in(count, type) * size_of(comm));
}

CallCounts gather(const void *, MPI_Count, MPI_Datatype, void *, MPI_Count receive_count,
                  MPI_Datatype receive_type, int root, MPI_Comm comm) {
    if (!is_root(comm, root))
        return {.comm = comm};
    return counted_by_root(comm, bytes_in(receive_count, receive_type) * peers_of(comm));
}

CallCounts scatter(const void *, MPI_Count send_count, MPI_Datatype send_type, void *, MPI_Count,
                   MPI_Datatype, int root, MPI_Comm comm) {
    if (!is_root(comm, root))
        return {.comm = comm};
    return counted_by_root(comm, bytes_in(send_count, send_type) * peers_of(comm));
}

CallCounts gatherv(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *,
                   Numbers receive_counts, Numbers, MPI_Datatype receive_type, int root,
                   MPI_Comm comm) {
    Blocks blocks(comm);
    if (root >= 0) // not so in the root's group of an intercommunicator
        blocks.add(root, send == MPI_IN_PLACE ? bytes_in(receive_counts[root], receive_type)
                                              : bytes_in(send_count, send_type));
    return blocks.finish();
}

CallCounts scatterv(const void *, Numbers send_counts, Numbers, MPI_Datatype send_type, void *,
                    MPI_Count, MPI_Datatype, int root, MPI_Comm comm) {
    if (!is_root(comm, root))
        return Blocks(comm).finish();
    return to_all_peers(comm, [&](int peer) { return bytes_in(send_counts[peer], send_type); });
}

CallCounts allgather(const void *, MPI_Count, MPI_Datatype, void *, MPI_Count receive_count,
                     MPI_Datatype receive_type, MPI_Comm comm) {
    return counted_by_first(comm, bytes_in(receive_count, receive_type) * peers_of(comm));
}

CallCounts allgatherv(const void *, MPI_Count, MPI_Datatype, void *, Numbers receive_counts,
                      Numbers, MPI_Datatype receive_type, MPI_Comm comm) {
    return counted_by_first(comm, bytes_in(receive_counts.sum(peers_of(comm)), receive_type));
}

CallCounts alltoall(const void *, MPI_Count, MPI_Datatype, void *, MPI_Count receive_count,
                    MPI_Datatype receive_type, MPI_Comm comm) {
    const MPI_Count block = bytes_in(receive_count, receive_type);
    CallCounts counts = counted_by_first(comm, block * peers_of(comm) * size_of(comm));
    counts.senders = size_of(comm);
    return counts;
}

CallCounts alltoallv(const void *send, Numbers send_counts, Numbers, MPI_Datatype send_type, void *,
                     Numbers receive_counts, Numbers, MPI_Datatype receive_type, MPI_Comm comm) {
    const Numbers counts = send == MPI_IN_PLACE ? receive_counts : send_counts;
    MPI_Datatype type = send == MPI_IN_PLACE ? receive_type : send_type;
    return to_all_peers(comm, [&](int peer) { return bytes_in(counts[peer], type); });
}

CallCounts alltoallw(const void *send, Numbers send_counts, Numbers, const MPI_Datatype *send_types,
                     void *, Numbers receive_counts, Numbers, const MPI_Datatype *receive_types,
                     MPI_Comm comm) {
    const Numbers counts = send == MPI_IN_PLACE ? receive_counts : send_counts;
    const MPI_Datatype *types = send == MPI_IN_PLACE ? receive_types : send_types;
    return to_all_peers(comm, [&](int peer) { return bytes_in(counts[peer], types[peer]); });
}

CallCounts neighbor_allgather(const void *, MPI_Count send_count, MPI_Datatype send_type, void *,
                              MPI_Count, MPI_Datatype, MPI_Comm comm) {
    return to_neighbours(comm, [&](int) { return bytes_in(send_count, send_type); });
}

CallCounts neighbor_allgatherv(const void *, MPI_Count send_count, MPI_Datatype send_type, void *,
                               Numbers, Numbers, MPI_Datatype, MPI_Comm comm) {
    return to_neighbours(comm, [&](int) { return bytes_in(send_count, send_type); });
}

CallCounts neighbor_alltoallv(const void *, Numbers send_counts, Numbers, MPI_Datatype send_type,
                              void *, Numbers, Numbers, MPI_Datatype, MPI_Comm comm) {
    return to_neighbours(comm, [&](int i) { return bytes_in(send_counts[i], send_type); });
}

CallCounts neighbor_alltoallw(const void *, Numbers send_counts, Numbers,
                              const MPI_Datatype *send_types, void *, Numbers, Numbers,
                              const MPI_Datatype *, MPI_Comm comm) {
    return to_neighbours(comm, [&](int i) { return bytes_in(send_counts[i], send_types[i]); });
}

} // namespace radixrank::counts_of_call
