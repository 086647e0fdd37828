// Every member must decide alike. So a decision rests only on what MPI requires to be equal on all
// of them, such as a message's bytes, or on what they have agreed.
#include "runtime/collectives/dispatch.hpp"

#include "core/base/text.hpp"
#include "core/collective/kinds.hpp"
#include "runtime/collectives/neighbourhood.hpp"
#include "runtime/mpi/attribute.hpp"
#include "runtime/mpi/device_memory.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/mpi/members.hpp"

#include <atomic>
#include <climits>

namespace radixrank {
namespace {

Features settings;

std::int64_t size_setting(std::size_t row) { return settings.collectives[row].size; }
constexpr std::size_t neighbor_row = collective_named("neighbor");

// Our own messages count bytes in an int.
constexpr MPI_Count most_bytes = 1 << 30;

// MPICH has 2,048 communicators in all, and they are the program's first.
constexpr int most_contexts = 128;
std::atomic<int> contexts;

// What is cached on a communicator.
struct CommState {
    ~CommState() { contexts -= context ? 1 : 0; }

    CollectiveContext *context_for(MPI_Comm comm) {
        if (placement) {
            context = CollectiveContext::create(comm, *placement, contexts < most_contexts);
            contexts += context ? 1 : 0;
            placement.reset();
            has_gpus = context && greatest_in(context->private_comm.comm, may_use_gpus()) != 0;
        }
        return context.get();
    }

    Situation situation;
    std::optional<Placement> placement; // until the context has been tried for
    std::unique_ptr<CollectiveContext> context;
    bool has_gpus = false;
    std::map<std::pair<MPI_Op, MPI_Datatype>, bool> fitting; // of MPI's own operations

    bool planned = false;
    Neighbours neighbours;
    std::unique_ptr<Neighbourhood> neighbourhood;
    std::vector<int> matches[2]; // for alltoall and for alltoallv
    unsigned calls = 0;
    bool combining = false;
};

CommState &state_of(MPI_Comm comm) {
    if (CommState *known = Attribute<CommState>::find(comm))
        return *known;
    auto state = std::make_unique<CommState>();
    if (const auto members = Members::of(comm)) {
        const Placement placement = members->placement();
        state->situation = Situation::of(placement, RR_LARGE_ALLGATHER_IS_RING);
        if (state->situation.nodes > 1)
            state->placement = placement;
    }
    return Attribute<CommState>::set(comm, std::move(state));
}

// Null if MPI's own call is to run.
CollectiveContext *context_for(MPI_Comm comm, std::size_t collective, MPI_Count bytes,
                               const void *in, const void *out) {
    if (bytes == 0 || bytes > most_bytes || comm == MPI_COMM_NULL || size_of(comm) < 4)
        return nullptr;
    bytes *= collective == collective_named("allgather") ? size_of(comm) : 1;
    if (bytes < size_setting(collective))
        return nullptr;
    CommState &state = state_of(comm);
    CollectiveContext *context = collective_kinds[collective].suits(state.situation, bytes)
                                     ? state.context_for(comm)
                                     : nullptr;
    if (context && state.has_gpus &&
        greatest_in(context->private_comm.comm, is_device_memory(in) || is_device_memory(out)) != 0)
        return nullptr;
    return context;
}

// 0 for arguments that MPI must find fault with.
MPI_Count checked_bytes(MPI_Count count, MPI_Datatype type) {
    return type == MPI_DATATYPE_NULL || count > most_bytes ? 0 : bytes_in(count, type);
}

bool is_root(MPI_Comm comm, int root) {
    return comm != MPI_COMM_NULL && root >= 0 && root < size_of(comm);
}

bool commutes(MPI_Op op) {
    int yes = 0;
    return op != MPI_OP_NULL && op != MPI_REPLACE && op != MPI_NO_OP &&
           RR_MPI(Op_commutative)(op, &yes) == MPI_SUCCESS && yes;
}

// MPI_Reduce_local would report a misfit on only some ranks, and to the wrong handler.
CollectiveContext *context_to_reduce(MPI_Comm comm, std::size_t collective, MPI_Count count,
                                     MPI_Datatype type, MPI_Op op, const void *in,
                                     const void *out) {
    CollectiveContext *context =
        commutes(op) ? context_for(comm, collective, checked_bytes(count, type), in, out) : nullptr;
    const MPI_Op built_in[] = {MPI_SUM,  MPI_MAX,  MPI_MIN, MPI_PROD, MPI_LAND,   MPI_LOR,
                               MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC};
    if (!context || !contains(built_in, op))
        return context;
    if (!Datatype(type).predefined)
        return nullptr;
    const auto [entry, fresh] = state_of(comm).fitting.try_emplace({op, type});
    if (char nothing[2] = {}; fresh)
        entry->second = RR_MPI(Allreduce)(nothing, nothing + 1, 0, type, op,
                                          context->private_comm.comm) == MPI_SUCCESS;
    return entry->second ? context : nullptr;
}

// A failure on the private communicator is the program's communicator's to handle.
template <class Work>
int on_behalf_of(MPI_Comm comm, Work work) {
    const int status = status_of([&] {
        work();
        return MPI_SUCCESS;
    });
    if (status != MPI_SUCCESS)
        RR_MPI(Comm_call_errhandler)(comm, status);
    return status;
}

constexpr auto bcast = [](auto next, void *data, auto count, MPI_Datatype type, int root,
                          MPI_Comm comm) {
    CollectiveContext *context =
        is_root(comm, root)
            ? context_for(comm, collective_named("bcast"), checked_bytes(count, type), data, data)
            : nullptr;
    if (!context)
        return next(data, count, type, root, comm);
    return on_behalf_of(
        comm, [&] { broadcast(*context, {data, static_cast<int>(count), Datatype(type)}, root); });
};

constexpr auto reduce_to_root = [](auto next, const void *in, void *out, auto count,
                                   MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm) {
    CollectiveContext *context =
        is_root(comm, root)
            ? context_to_reduce(comm, collective_named("reduce"), count, type, op, in, out)
            : nullptr;
    if (!context)
        return next(in, out, count, type, op, root, comm);
    return on_behalf_of(comm, [&] {
        reduce(*context, in, {out, static_cast<int>(count), Datatype(type)}, op, root);
    });
};

constexpr auto reduce_to_all = [](auto next, const void *in, void *out, auto count,
                                  MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    CollectiveContext *context =
        context_to_reduce(comm, collective_named("allreduce"), count, type, op, in, out);
    if (!context)
        return next(in, out, count, type, op, comm);
    return on_behalf_of(
        comm, [&] { allreduce(*context, in, {out, static_cast<int>(count), Datatype(type)}, op); });
};

constexpr auto gather_to_all = [](auto next, const void *in, auto in_count, MPI_Datatype in_type,
                                  void *out, auto count, MPI_Datatype type, MPI_Comm comm) {
    CollectiveContext *context =
        context_for(comm, collective_named("allgather"), checked_bytes(count, type), in, out);
    if (!context)
        return next(in, in_count, in_type, out, count, type, comm);
    return on_behalf_of(comm, [&] {
        const Datatype own_type(in == MPI_IN_PLACE ? type : in_type);
        const Buffer own(in, static_cast<int>(in_count), own_type);
        allgather(*context, in == MPI_IN_PLACE ? nullptr : &own,
                  {out, static_cast<int>(count), Datatype(type)});
    });
};

// MPIs differ in which of several edges between two ranks fills which block, so MPI is asked.
void learn_matches(MPI_Comm comm, CommState &state) {
    auto ordinals = state.neighbourhood->ordinals();
    ordinals.push_back(0); // no array may be null
    const std::size_t sources = state.neighbours.sources.size() + 1;
    const std::vector<int> ones(std::max(ordinals.size(), sources), 1);
    const auto places = sequence(count_of(ones));
    state.matches[0] = state.matches[1] = std::vector<int>(sources);
    check(RR_MPI(Neighbor_alltoall)(ordinals.data(), 1, MPI_INT, state.matches[0].data(), 1,
                                    MPI_INT, comm));
    check(RR_MPI(Neighbor_alltoallv)(ordinals.data(), ones.data(), places.data(), MPI_INT,
                                     state.matches[1].data(), ones.data(), places.data(), MPI_INT,
                                     comm));
}

// Null if combining is no use there. A grid's neighbours have too few in common.
CommState *planned_for(MPI_Comm comm) {
    if (comm == MPI_COMM_NULL)
        return nullptr;
    CommState &state = state_of(comm);
    if (!std::exchange(state.planned, true)) {
        int kind = MPI_UNDEFINED;
        check(RR_MPI(Topo_test)(comm, &kind));
        if (CollectiveContext *context =
                kind == MPI_GRAPH || kind == MPI_DIST_GRAPH ? state.context_for(comm) : nullptr) {
            const Neighbours &n = state.neighbours = Neighbours::of(comm);
            state.neighbourhood = std::make_unique<Neighbourhood>(
                *context, n.sources, n.destinations, static_cast<int>(size_setting(neighbor_row)));
            if (state.neighbourhood->is_worthwhile())
                learn_matches(comm, state);
            else
                state.neighbourhood.reset();
        }
    }
    return state.neighbourhood ? &state : nullptr;
}

// A neighbourhood call's blocks, each given as a place and a count.
template <class BlockPlace>
std::vector<Buffer> blocks_of(const void *base, const Datatype &type, const std::vector<int> &peers,
                              BlockPlace block) {
    std::vector<Buffer> blocks;
    blocks.reserve(peers.size());
    for (int i = 0; i < count_of(peers); i++) {
        const auto [first, count] = block(i);
        if (count < 0 || count > INT_MAX)
            throw MpiFailure(MPI_ERR_COUNT);
        blocks.push_back(Buffer(base, 0, type).part(first, static_cast<int>(count)));
    }
    return blocks;
}

// No rank knows the others' sizes, so they agree now and then on whether blocks are small. A wrong
// guess costs only time. `form` is -1 for allgather, or the index of the matches.
template <class Native, class Out, class In>
int with_neighbours(MPI_Comm comm, int form, Native native, const void *out, MPI_Datatype out_type,
                    Out out_block, void *in, MPI_Datatype in_type, In in_block) {
    constexpr unsigned period = 128;
    CommState *state = planned_for(comm);
    if (!state)
        return native();
    const Neighbours &n = state->neighbours;
    if (const unsigned calls = ++state->calls; calls % period == 0 || (calls & (calls - 1)) == 0) {
        bool large = is_device_memory(out);
        for (int i = 0; i < count_of(n.destinations); i++)
            large = large || bytes_in(out_block(i).second, out_type) > size_setting(neighbor_row);
        state->combining = greatest_in(state->context->private_comm.comm, large) == 0;
    }
    if (!state->combining)
        return native();
    return on_behalf_of(comm, [&] {
        const Datatype sent(n.destinations.empty() ? MPI_BYTE : out_type);
        const Datatype received(n.sources.empty() ? MPI_BYTE : in_type);
        state->neighbourhood->run(blocks_of(out, sent, n.destinations, out_block),
                                  blocks_of(in, received, n.sources, in_block),
                                  form < 0 ? nullptr : &state->matches[form]);
    });
}

using BlockPlace = std::pair<MPI_Aint, MPI_Count>;

auto same_block(MPI_Count count) {
    return [count](int) { return BlockPlace(0, count); };
}

auto even_blocks(MPI_Count count) {
    return [count](int i) { return BlockPlace(i * count, count); };
}

template <class Counts, class Places>
auto listed_blocks(Counts counts, Places places) {
    return [counts, places](int i) { return BlockPlace(places[i], counts[i]); };
}

template <bool gathers>
constexpr auto neighbor_even = [](auto next, auto out, auto count, auto type, auto in,
                                  auto in_count, auto in_type, MPI_Comm comm) {
    return with_neighbours(
        comm, gathers ? -1 : 0, [&] { return next(out, count, type, in, in_count, in_type, comm); },
        out, type, [&](int i) { return BlockPlace(gathers ? 0 : MPI_Aint{i} * count, count); }, in,
        in_type, even_blocks(in_count));
};

constexpr auto neighbor_allgatherv = [](auto next, auto out, auto count, auto type, auto in,
                                        auto counts, auto places, auto in_type, MPI_Comm comm) {
    return with_neighbours(
        comm, -1, [&] { return next(out, count, type, in, counts, places, in_type, comm); }, out,
        type, same_block(count), in, in_type, listed_blocks(counts, places));
};

constexpr auto neighbor_alltoallv = [](auto next, auto out, auto counts, auto places, auto type,
                                       auto in, auto in_counts, auto in_places, auto in_type,
                                       MPI_Comm comm) {
    return with_neighbours(
        comm, 1,
        [&] { return next(out, counts, places, type, in, in_counts, in_places, in_type, comm); },
        out, type, listed_blocks(counts, places), in, in_type, listed_blocks(in_counts, in_places));
};

} // namespace

void hook_collectives(const Features &features) {
    settings = features;
    if (features.collectives[collective_named("bcast")].enabled) {
        RR_HOOK_BOTH(Bcast, guarded<bcast>);
    }
    if (features.collectives[collective_named("reduce")].enabled) {
        RR_HOOK_BOTH(Reduce, guarded<reduce_to_root>);
    }
    if (features.collectives[collective_named("allreduce")].enabled) {
        RR_HOOK_BOTH(Allreduce, guarded<reduce_to_all>);
    }
    if (features.collectives[collective_named("allgather")].enabled) {
        RR_HOOK_BOTH(Allgather, guarded<gather_to_all>);
    }
    if (features.collectives[collective_named("neighbor")].enabled) {
        RR_HOOK_BOTH(Neighbor_allgather, guarded<neighbor_even<true>>);
        RR_HOOK_BOTH(Neighbor_alltoall, guarded<neighbor_even<false>>);
        RR_HOOK_BOTH(Neighbor_allgatherv, guarded<neighbor_allgatherv>);
        RR_HOOK_BOTH(Neighbor_alltoallv, guarded<neighbor_alltoallv>);
    }
}

} // namespace radixrank
