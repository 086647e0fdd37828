// Whatever is wrong with a call's arguments is left for MPI to find and report.
#include "runtime/communicators/topologies.hpp"

#include "core/advice/costs.hpp"
#include "core/base/bytes.hpp"
#include "core/base/text.hpp"
#include "core/mapping/mapper.hpp"
#include "core/order/grid.hpp"
#include "runtime/communicators/renumber.hpp"
#include "runtime/mpi/exchange.hpp"
#include "runtime/mpi/hooks.hpp"

namespace radixrank {
namespace {

// By rank, the rank in a topology of `size` vertices, or MPI_UNDEFINED. A topology smaller than the
// communicator goes to the first slots, which are on the fewest nodes.
template <class Place>
std::vector<int> ranks_for_topology(const Members &members, int size, Place place) {
    const Placement all = members.placement();
    std::vector<int> chosen(all.map.ranks_by_slot().begin(),
                            all.map.ranks_by_slot().begin() + size);
    std::sort(chosen.begin(), chosen.end());
    Members used{members.job, {}};
    for (const int rank : chosen)
        used.slots.push_back(members.slots[rank]);
    const Placement placement = used.placement();
    const auto ranks = placement.ranks_under(
        place(placement, LevelCosts::usual(placement.layout.levels()).per_byte));
    std::vector<int> result(members.slots.size(), MPI_UNDEFINED);
    for (int i = 0; i < size; i++)
        result[chosen[i]] = ranks[i];
    return result;
}

std::vector<int> ranks_for_topology(const Members &members, const Traffic &traffic) {
    return ranks_for_topology(
        members, traffic.ranks, [&](const Placement &placement, const Distances &distances) {
            return map_graph(Graph(traffic), placement.layout, distances, placement.map,
                             {.effort = Effort::low, .seed = 1});
        });
}

// The arguments of MPI_Cart_create or MPI_Graph_create. Each kind says how many vertices it has,
// or 0 if its arguments are wrong, and gives the new ranks of a communicator's members.

struct GridArguments {
    int vertices_within(int size) const {
        if (axes < 1 || !sizes || !periodic)
            return 0;
        int cells = 1;
        for (int axis = 0; axis < axes; cells *= sizes[axis++])
            if (sizes[axis] < 1 || sizes[axis] > size / cells)
                return 0;
        return cells;
    }

    std::vector<int> ranks_for(const Members &members) const {
        const Grid grid{.sizes = {sizes, sizes + axes}, .periodic = {periodic, periodic + axes}};
        return ranks_for_topology(members, vertices_within(count_of(members.slots)),
                                  [&](const Placement &placement, const Distances &distances) {
                                      return tile_grid(grid, placement.layout, distances,
                                                       placement.map);
                                  });
    }

    int axes;
    const int *sizes;
    const int *periodic;
};

struct GraphArguments {
    int vertices_within(int size) const {
        if (vertices < 1 || vertices > size || !index || !edges || index[0] < 0 ||
            !std::is_sorted(index, index + vertices))
            return 0;
        const bool is_closed = std::all_of(edges, edges + index[vertices - 1],
                                           [&](int end) { return end >= 0 && end < vertices; });
        return is_closed ? vertices : 0;
    }

    std::vector<int> ranks_for(const Members &members) const {
        Traffic traffic{vertices, {}};
        for (int vertex = 0, i = 0; vertex < vertices; vertex++)
            for (; i < index[vertex]; i++)
                traffic.flows.push_back({vertex, edges[i], 1, 0});
        return ranks_for_topology(members, traffic);
    }

    int vertices;
    const int *index;
    const int *edges;
};

template <class Arguments>
bool can_place(const Arguments &topology, MPI_Comm comm) {
    return Members::are_known(comm) && topology.vertices_within(size_of(comm)) > 0;
}

// This process's new rank, or MPI_UNDEFINED. Nothing, on all members, if no rank is to move.
template <class Arguments>
std::optional<int> agreed_rank(const Arguments &topology, MPI_Comm comm) {
    std::optional<int> agreed;
    contained([&] {
        if (!can_place(topology, comm))
            return;
        int rank = MPI_UNDEFINED;
        Exchange::together(comm, [&](const Exchange &exchange) {
            rank = topology.ranks_for(Members::gathered(exchange))[exchange.rank()];
        });
        agreed = rank;
    });
    return agreed;
}

// The split stands for the program's call: if MPI has no communicator left, that is the call's
// error. If it has just that one, the topology is made with no rank moved.
template <class Arguments>
constexpr auto create_topology = [](auto next, MPI_Comm comm, int count, const int *first,
                                    const int *second, int reorder, MPI_Comm *result) -> int {
    const auto rank =
        reorder && result ? agreed_rank(Arguments{count, first, second}, comm) : std::nullopt;
    if (rank) {
        MPI_Comm part = MPI_COMM_NULL;
        if (const int status =
                RR_MPI(Comm_split)(comm, *rank == MPI_UNDEFINED ? MPI_UNDEFINED : 0, *rank, &part);
            status != MPI_SUCCESS)
            return status;
        const OwnedComm ordered(part);
        OwnedComm made;
        const auto make = [&](const Exchange &) {
            if (!ordered)
                return;
            const QuietErrors quiet(ordered.comm);
            made = OwnedComm::made_by(
                [&](MPI_Comm *into) { return next(ordered.comm, count, first, second, 0, into); });
            quiet.pass_on_to(made.comm);
        };
        if (contained([&] { Exchange::together(comm, make); })) {
            *result = made.release();
            return MPI_SUCCESS;
        }
    }
    return next(comm, count, first, second, 0, result);
};

// MPI_Cart_map and MPI_Graph_map are local. MPI's own answer on this rank alone could be another
// rank's too, so a failure is the call's error.
template <class Arguments>
constexpr auto map_topology = [](auto next, MPI_Comm comm, int count, const int *first,
                                 const int *second, int *rank) {
    int status = next(comm, count, first, second, rank);
    if (status != MPI_SUCCESS)
        return status;
    const auto place = [&] {
        const Arguments topology{count, first, second};
        const DefaultFloatingPoint floating_point;
        if (can_place(topology, comm))
            *rank = topology.ranks_for(
                Members::translated(comm, sequence(size_of(comm))))[rank_in(comm)];
    };
    if (!contained(place, [&](const std::exception &failure) { status = error_class_of(failure); }))
        RR_MPI(Comm_call_errhandler)(comm, status);
    return status;
};

// Nothing if a neighbour is not a rank of the graph.
std::optional<int> rank_in_graph(const Exchange &exchange) {
    const Neighbours own = Neighbours::of(exchange.comm());
    if (exchange.greatest(!own.are_within(exchange.size())) != 0)
        return {};
    const Members members = Members::gathered(exchange);
    Traffic traffic{exchange.size(), {}};
    int rank = 0;
    for (const auto &serialized :
         exchange.gather(to_bytes(own.destinations, own.destination_weights))) {
        Neighbours theirs;
        from_bytes(serialized, theirs.destinations, theirs.destination_weights);
        for (std::size_t i = 0; i < theirs.destinations.size(); i++)
            if (theirs.destinations[i] >= 0 && theirs.destination_weights[i] > 0)
                traffic.flows.push_back(
                    {rank, theirs.destinations[i], 1.0 * theirs.destination_weights[i], 0});
        rank++;
    }
    return exchange.scatter(exchange.rank() == 0 ? ranks_for_topology(members, traffic)
                                                 : std::vector<int>());
}

// MPI has made the graph with no rank moved, which has also sorted out who declared which edge.
int improved(int status, MPI_Comm parent, int reorder, MPI_Comm *graph, MPI_Info info) {
    if (status == MPI_SUCCESS && reorder)
        contained([&] {
            if (Members::are_known(parent))
                renumber_in_place(*graph, rank_in_graph, info);
        });
    return status;
}

constexpr auto create_adjacent = [](auto next, MPI_Comm comm, int in, auto sources, auto in_weights,
                                    int out, auto destinations, auto out_weights, MPI_Info info,
                                    int reorder, MPI_Comm *result) {
    return improved(
        next(comm, in, sources, in_weights, out, destinations, out_weights, info, 0, result), comm,
        reorder, result, info);
};

constexpr auto create_distributed = [](auto next, MPI_Comm comm, int count, auto sources,
                                       auto degrees, auto destinations, auto weights, MPI_Info info,
                                       int reorder, MPI_Comm *result) {
    return improved(next(comm, count, sources, degrees, destinations, weights, info, 0, result),
                    comm, reorder, result, info);
};

} // namespace

void hook_topologies(const Features &features) {
    if (features.cart) {
        RR_HOOK(Cart_create, create_topology<GridArguments>);
        RR_HOOK(Cart_map, map_topology<GridArguments>);
    }
    if (features.graph) {
        RR_HOOK(Graph_create, create_topology<GraphArguments>);
        RR_HOOK(Graph_map, map_topology<GraphArguments>);
        RR_HOOK(Dist_graph_create, create_distributed);
        RR_HOOK(Dist_graph_create_adjacent, create_adjacent);
    }
}

} // namespace radixrank
