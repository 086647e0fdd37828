// MPI_Neighbor_allgather and MPI_Neighbor_alltoall, and their v forms.
#include "core/base/text.hpp"
#include "runtime/collectives/arguments.hpp"
#include "runtime/collectives/selection.hpp"
#include "runtime/mpi/device_memory.hpp"
#include "runtime/mpi/members.hpp"
#include "runtime/mpi/private_comms.hpp"

namespace radixrank {
namespace {

constexpr std::size_t neighbor_row = collective_named("neighbor");

struct Degrees {
    int sources = 0;
    int destinations = 0;
};

// Nothing unless it is a graph. A grid's neighbours have too few in common.
std::optional<Degrees> degrees_in(MPI_Comm comm) {
    int kind = MPI_UNDEFINED;
    int weighted = 0;
    Degrees degrees;
    check(RR_MPI(Topo_test)(comm, &kind));
    if (kind == MPI_DIST_GRAPH) {
        check(RR_MPI(Dist_graph_neighbors_count)(comm, &degrees.sources, &degrees.destinations,
                                                 &weighted));
    } else if (kind == MPI_GRAPH) {
        check(RR_MPI(Graph_neighbors_count)(comm, rank_in(comm), &degrees.sources));
        degrees.destinations = degrees.sources;
    } else {
        return std::nullopt;
    }
    return degrees;
}

// The count of the largest block. Nothing if the arguments are wrong.
std::optional<MPI_Count> largest_count(const NeighbourBlocks &blocks, int degree) {
    if (degree > 0 && blocks.is_listed && (blocks.counts.is_null() || blocks.places.is_null()))
        return std::nullopt;
    MPI_Count largest = 0;
    for (int block = 0; block < degree; block++) {
        if (blocks.count_of(block) < 0)
            return std::nullopt;
        largest = std::max(largest, blocks.count_of(block));
    }
    if (largest > 0 && !is_valid_buffer(blocks.base, largest, blocks.type))
        return std::nullopt;
    return largest;
}

// MPIs differ in which of several edges between two ranks fills which block, so MPI is asked.
void learn_matches(const Exchange &exchange, Neighbourhood &neighbourhood, std::size_t sources) {
    auto ordinals = neighbourhood.ordinals();
    ordinals.push_back(0); // no array may be null
    std::vector<int> of_alltoall(sources + 1);
    std::vector<int> of_alltoallv(sources + 1);
    const std::vector<int> ones(std::max(ordinals.size(), sources + 1), 1);
    const auto places = sequence(count_of(ones));
    exchange.checkpoint();
    check(RR_MPI(Neighbor_alltoall)(ordinals.data(), 1, MPI_INT, of_alltoall.data(), 1, MPI_INT,
                                    exchange.comm()));
    check(RR_MPI(Neighbor_alltoallv)(ordinals.data(), ones.data(), places.data(), MPI_INT,
                                     of_alltoallv.data(), ones.data(), places.data(), MPI_INT,
                                     exchange.comm()));
    neighbourhood.prepare(Neighbourhood::allgather_form, {});
    neighbourhood.prepare(Neighbourhood::alltoall_form, of_alltoall);
    neighbourhood.prepare(Neighbourhood::alltoallv_form, of_alltoallv);
}

// Collective. Null if combining is no use there.
std::unique_ptr<Neighbourhood> plan_neighbourhood(CollectiveContext &context) {
    std::unique_ptr<Neighbourhood> neighbourhood;
    Exchange::together(context.comm, [&](const Exchange &exchange) {
        const Neighbours neighbours = Neighbours::of(context.comm);
        if (exchange.greatest(!neighbours.are_within(exchange.size())) != 0)
            return;
        neighbourhood = std::make_unique<Neighbourhood>(
            exchange, context, neighbours.sources, neighbours.destinations,
            static_cast<int>(switch_over_size(neighbor_row)));
        if (neighbourhood->is_worthwhile(exchange))
            learn_matches(exchange, *neighbourhood, neighbours.sources.size());
        else
            neighbourhood.reset();
    });
    return neighbourhood;
}

// No rank knows the others' sizes, so they agree now and then on whether blocks are small. A wrong
// guess costs only time.
bool is_to_combine(CollectiveState &state, const void *sent, MPI_Count largest_bytes) {
    constexpr unsigned period = 128;
    const unsigned calls = ++state.neighbourhood_calls;
    if (calls % period == 0 || (calls & (calls - 1)) == 0)
        state.is_combining =
            greatest_in(state.context->comm, largest_bytes > switch_over_size(neighbor_row) ||
                                                 is_device_memory(sent)) == 0;
    return state.is_combining;
}

// MPIs differ in what they allow for a side that has no data, so such a call is tried on a graph
// without edges: call_on(comm) makes MPI's own.
template <class CallOn>
std::optional<int> our_neighbor_call(MPI_Comm comm, Neighbourhood::Form form, NeighbourBlocks out,
                                     NeighbourBlocks in, CallOn call_on) {
    CollectiveCall call(neighbor_row, comm);
    const bool is_known_useless =
        call.state() && call.state()->has_tried_neighbourhood && !call.state()->neighbourhood;
    const auto degrees = call.may_be_ours() && !is_known_useless ? degrees_in(comm) : std::nullopt;
    if (!degrees)
        return std::nullopt;
    const auto largest_out = largest_count(out, degrees->destinations);
    const auto largest_in = largest_count(in, degrees->sources);
    if (!largest_out || !largest_in ||
        ((*largest_out == 0 || *largest_in == 0) && !private_comms->accepts(call_on)))
        return std::nullopt;
    out.type = *largest_out == 0 ? MPI_BYTE : out.type;
    in.type = *largest_in == 0 ? MPI_BYTE : in.type;

    CollectiveContext *context = call.context();
    CollectiveState &state = *call.state();
    if (context && !std::exchange(state.has_tried_neighbourhood, true))
        state.neighbourhood = plan_neighbourhood(*context);
    if (!state.neighbourhood || !is_to_combine(state, out.base, bytes_in(*largest_out, out.type)))
        return std::nullopt;
    return state.neighbourhood->run(form, out, in);
}

template <class CallOn>
int with_neighbours(MPI_Comm comm, Neighbourhood::Form form, const NeighbourBlocks &out,
                    const NeighbourBlocks &in, CallOn call_on) {
    return ours_or_mpis(
        comm, [&] { return our_neighbor_call(comm, form, out, in, call_on); },
        [&] { return call_on(comm); });
}

template <Neighbourhood::Form form>
constexpr auto neighbor_even = [](auto next, auto out, auto count, MPI_Datatype type, auto in,
                                  auto in_count, MPI_Datatype in_type, MPI_Comm comm) {
    return with_neighbours(
        comm, form,
        NeighbourBlocks::even(out, count, form == Neighbourhood::allgather_form ? 0 : count, type),
        NeighbourBlocks::even(in, in_count, in_count, in_type),
        [&](MPI_Comm on) { return next(out, count, type, in, in_count, in_type, on); });
};

constexpr auto neighbor_allgatherv = [](auto next, auto out, auto count, MPI_Datatype type, auto in,
                                        auto counts, auto places, MPI_Datatype in_type,
                                        MPI_Comm comm) {
    return with_neighbours(
        comm, Neighbourhood::allgather_form, NeighbourBlocks::even(out, count, 0, type),
        NeighbourBlocks::listed(in, counts, places, in_type),
        [&](MPI_Comm on) { return next(out, count, type, in, counts, places, in_type, on); });
};

constexpr auto neighbor_alltoallv = [](auto next, auto out, auto counts, auto places,
                                       MPI_Datatype type, auto in, auto in_counts, auto in_places,
                                       MPI_Datatype in_type, MPI_Comm comm) {
    return with_neighbours(
        comm, Neighbourhood::alltoallv_form, NeighbourBlocks::listed(out, counts, places, type),
        NeighbourBlocks::listed(in, in_counts, in_places, in_type), [&](MPI_Comm on) {
            return next(out, counts, places, type, in, in_counts, in_places, in_type, on);
        });
};

void hook_neighbor() {
    RR_HOOK_BOTH(Neighbor_allgather, neighbor_even<Neighbourhood::allgather_form>);
    RR_HOOK_BOTH(Neighbor_alltoall, neighbor_even<Neighbourhood::alltoall_form>);
    RR_HOOK_BOTH(Neighbor_allgatherv, neighbor_allgatherv);
    RR_HOOK_BOTH(Neighbor_alltoallv, neighbor_alltoallv);
}

const CollectiveHooks neighbor_hooks(neighbor_row, hook_neighbor);

} // namespace
} // namespace radixrank
