// Counts collective calls in their blocking, non-blocking and persistent forms. Each description
// reads only the arguments that MPI says are significant on this rank.
#include "core/base/text.hpp"
#include "runtime/record/comm_stats.hpp"
#include "runtime/record/persistent.hpp"
#include "runtime/record/recorder.hpp"

#include <numeric>

namespace radixrank {
namespace {

// One call on one member.
struct Call {
    explicit Call(MPI_Comm on)
        : comm(on), inter(is_inter(on)), rank(rank_in(on)), peers(size_of(on)) {
        if (inter)
            check(RR_MPI(Comm_remote_size)(comm, &peers));
    }

    bool is_root(int root) const { return root == (inter ? MPI_ROOT : rank); }

    // The root, or else rank 0, counts the call and all its bytes.
    template <class Bytes>
    Call &rooted(int root, Bytes bytes) {
        if (is_root(root))
            entry = {"", true, rank, bytes()};
        return *this;
    }

    Call &whole(MPI_Count bytes) {
        if (rank == 0)
            entry = {"", true, 0, bytes};
        return *this;
    }

    // Each member counts its own blocks.
    Call &pairwise() {
        entry = {"", rank == 0, 0, 0, false};
        return *this;
    }

    Call &block(int peer, MPI_Count bytes) {
        if (peer != MPI_PROC_NULL && bytes > 0) {
            entry.bytes += bytes;
            if (inter || peer != rank)
                entry.blocks.emplace_back(peer, bytes);
        }
        return *this;
    }

    template <class Bytes>
    Call &to_all(Bytes bytes) {
        pairwise();
        for (int peer = 0; peer < peers; peer++)
            block(peer, bytes(peer));
        return *this;
    }

    template <class Bytes>
    Call &to_neighbours(Bytes bytes) {
        pairwise();
        int index = 0;
        for (const int peer : destinations_of(comm)) {
            block(peer, peer == MPI_PROC_NULL ? 0 : bytes(index));
            index++;
        }
        return *this;
    }

    MPI_Comm comm;
    bool inter;
    int rank;
    int peers;
    CallCounts entry;
};

template <class Count>
MPI_Count sum_of(const Count *counts, int size) {
    return std::accumulate(counts, counts + size, MPI_Count{0});
}

constexpr auto barrier = [](MPI_Comm comm, auto...) { return Call(comm).whole(0); };
constexpr auto bcast = [](auto, auto count, auto type, int root, MPI_Comm comm, auto...) {
    return Call(comm).rooted(root, [&] { return bytes_in(count, type); });
};
constexpr auto reduce = [](auto, auto, auto count, auto type, MPI_Op, int root, MPI_Comm comm,
                           auto...) { return bcast(0, count, type, root, comm); };
constexpr auto allreduce = [](auto, auto, auto count, auto type, MPI_Op, MPI_Comm comm, auto...) {
    return Call(comm).whole(bytes_in(count, type));
};
constexpr auto reduce_scatter = [](auto, auto, auto counts, auto type, MPI_Op, MPI_Comm comm,
                                   auto...) {
    return Call(comm).whole(bytes_in(sum_of(counts, size_of(comm)), type));
};
constexpr auto reduce_scatter_block = [](auto, auto, auto count, auto type, MPI_Op, MPI_Comm comm,
                                         auto...) {
    return Call(comm).whole(bytes_in(count, type) * size_of(comm));
};
constexpr auto gather = [](auto, auto, auto, auto, auto count, auto type, int root, MPI_Comm comm,
                           auto...) {
    Call call(comm);
    return call.rooted(root, [&] { return bytes_in(count, type) * call.peers; });
};
constexpr auto scatter = [](auto, auto count, auto type, auto, auto, auto, int root, MPI_Comm comm,
                            auto...) { return gather(0, 0, 0, 0, count, type, root, comm); };
constexpr auto gatherv = [](auto buffer, auto count, auto type, auto, auto counts, auto,
                            auto out_type, int root, MPI_Comm comm, auto...) {
    Call call = Call(comm).pairwise();
    if (root < 0)
        return call;
    return call.block(root, buffer == MPI_IN_PLACE ? bytes_in(counts[root], out_type)
                                                   : bytes_in(count, type));
};
constexpr auto scatterv = [](auto, auto counts, auto, auto type, auto, auto, auto, int root,
                             MPI_Comm comm, auto...) {
    Call call(comm);
    return call.is_root(root) ? call.to_all([&](int peer) { return bytes_in(counts[peer], type); })
                              : call.pairwise();
};
constexpr auto allgather = [](auto, auto, auto, auto, auto count, auto type, MPI_Comm comm,
                              auto...) {
    Call call(comm);
    return call.whole(bytes_in(count, type) * call.peers);
};
constexpr auto allgatherv = [](auto, auto, auto, auto, auto counts, auto, auto type, MPI_Comm comm,
                               auto...) {
    Call call(comm);
    return call.whole(bytes_in(sum_of(counts, call.peers), type));
};
constexpr auto alltoall = [](auto, auto, auto, auto, auto count, auto type, MPI_Comm comm,
                             auto...) {
    Call call(comm);
    return call.whole(bytes_in(count, type) * call.peers * size_of(comm));
};
constexpr auto alltoallv = [](auto buffer, auto counts, auto, auto type, auto, auto in_counts, auto,
                              auto in_type, MPI_Comm comm, auto...) {
    return Call(comm).to_all([&](int i) {
        return buffer == MPI_IN_PLACE ? bytes_in(in_counts[i], in_type) : bytes_in(counts[i], type);
    });
};
constexpr auto alltoallw = [](auto buffer, auto counts, auto, auto types, auto, auto in_counts,
                              auto, auto in_types, MPI_Comm comm, auto...) {
    return Call(comm).to_all([&](int i) {
        return buffer == MPI_IN_PLACE ? bytes_in(in_counts[i], in_types[i])
                                      : bytes_in(counts[i], types[i]);
    });
};
constexpr auto neighbor = [](auto, auto count, auto type, auto, auto, auto, MPI_Comm comm,
                             auto...) {
    return Call(comm).to_neighbours([&](int) { return bytes_in(count, type); });
};
constexpr auto neighbor_allgatherv = [](auto, auto count, auto type, auto, auto, auto, auto,
                                        MPI_Comm comm, auto...) {
    return neighbor(0, count, type, 0, 0, 0, comm);
};
constexpr auto neighbor_alltoallv = [](auto, auto counts, auto, auto type, auto, auto, auto, auto,
                                       MPI_Comm comm, auto...) {
    return Call(comm).to_neighbours([&](int i) { return bytes_in(counts[i], type); });
};
constexpr auto neighbor_alltoallw = [](auto, auto counts, auto, auto types, auto, auto, auto, auto,
                                       MPI_Comm comm, auto...) {
    return Call(comm).to_neighbours([&](int i) { return bytes_in(counts[i], types[i]); });
};

// These two are not templates, so that the hundreds of hooks stay small.

void count_now(const CallScope &scope, const char *name, Call call) {
    CommStats &stats = stats_of(call.comm);
    if (!scope.counts)
        return;
    call.entry.name = name;
    add_call(stats, call.entry, 1e-9 * static_cast<double>(scope.elapsed()));
    for (const auto &[peer, bytes] : call.entry.blocks)
        scope.counters.with(call.comm, peer).blocks.add(bytes);
}

void count_at_starts(MPI_Request request, const char *name, Call call) {
    call.entry.name = name;
    for (auto &block : call.entry.blocks)
        block.first = world_rank_of(call.comm, block.first);
    on_each_start(request, [&stats = stats_of(call.comm), entry = call.entry](ThreadCounters &counters) {
        add_call(stats, entry, 0);
        for (const auto &[rank, bytes] : entry.blocks)
            counters.with(rank).blocks.add(bytes);
    });
}

template <class Describe, class Next, class... Arguments>
int direct(const char *name, Describe describe, Next next, Arguments... a) {
    const CallScope scope(CLOCK_MONOTONIC);
    const int status = next(a...);
    if (status == MPI_SUCCESS && scope.outermost && !recording_finished)
        count_now(scope, name, describe(a...));
    return status;
}

template <class Describe, class Next, class... Arguments>
int persistent(const char *name, Describe describe, Next next, Arguments... a) {
    const int status = next(a...);
    if (status == MPI_SUCCESS)
        count_at_starts(*std::get<sizeof...(a) - 1>(std::tuple(a...)), name, describe(a...));
    return status;
}

} // namespace

#define WITH(form, name, describe) [](auto... all) { return form(name, describe, all...); }
#if RR_HAS_MPI_4_CALLS
#define PERSISTENT(hook, Name, name, describe)                                                     \
    hook(Name##_init, WITH(persistent, #name "_init", describe))
#elif defined RR_PERSISTENT_FORM
#define PERSISTENT(hook, Name, name, describe)                                                     \
    RR_HOOK_EXPANDED(RR_PERSISTENT_FORM(Name), WITH(persistent, #name "_init", describe))
#else
#define PERSISTENT(...) static_assert(true)
#endif
#define FORMS(hook, Name, name, describe)                                                          \
    hook(Name, WITH(direct, #name, describe));                                                     \
    hook(I##name, WITH(direct, "i" #name, describe));                                              \
    PERSISTENT(hook, Name, name, describe)

void hook_collective_calls() {
    FORMS(RR_HOOK, Barrier, barrier, barrier);
    FORMS(RR_HOOK_BOTH, Bcast, bcast, bcast);
    FORMS(RR_HOOK_BOTH, Reduce, reduce, reduce);
    FORMS(RR_HOOK_BOTH, Allreduce, allreduce, allreduce);
    FORMS(RR_HOOK_BOTH, Scan, scan, allreduce);
    FORMS(RR_HOOK_BOTH, Exscan, exscan, allreduce);
    FORMS(RR_HOOK_BOTH, Reduce_scatter, reduce_scatter, reduce_scatter);
    FORMS(RR_HOOK_BOTH, Reduce_scatter_block, reduce_scatter_block, reduce_scatter_block);
    FORMS(RR_HOOK_BOTH, Gather, gather, gather);
    FORMS(RR_HOOK_BOTH, Gatherv, gatherv, gatherv);
    FORMS(RR_HOOK_BOTH, Scatter, scatter, scatter);
    FORMS(RR_HOOK_BOTH, Scatterv, scatterv, scatterv);
    FORMS(RR_HOOK_BOTH, Allgather, allgather, allgather);
    FORMS(RR_HOOK_BOTH, Allgatherv, allgatherv, allgatherv);
    FORMS(RR_HOOK_BOTH, Alltoall, alltoall, alltoall);
    FORMS(RR_HOOK_BOTH, Alltoallv, alltoallv, alltoallv);
    FORMS(RR_HOOK_BOTH, Alltoallw, alltoallw, alltoallw);
    FORMS(RR_HOOK_BOTH, Neighbor_allgather, neighbor_allgather, neighbor);
    FORMS(RR_HOOK_BOTH, Neighbor_allgatherv, neighbor_allgatherv, neighbor_allgatherv);
    FORMS(RR_HOOK_BOTH, Neighbor_alltoall, neighbor_alltoall, neighbor);
    FORMS(RR_HOOK_BOTH, Neighbor_alltoallv, neighbor_alltoallv, neighbor_alltoallv);
    FORMS(RR_HOOK_BOTH, Neighbor_alltoallw, neighbor_alltoallw, neighbor_alltoallw);
}

} // namespace radixrank
