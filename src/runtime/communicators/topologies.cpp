// Whatever is wrong with a call's arguments is left for MPI to find and report.
#include "runtime/communicators/topologies.hpp"

#include "core/advice/costs.hpp"
#include "core/base/bytes.hpp"
#include "core/base/text.hpp"
#include "core/mapping/grid.hpp"
#include "core/mapping/mapper.hpp"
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

// These two are local, as MPI_Cart_map and MPI_Graph_map must be.

std::optional<int> rank_in_grid(MPI_Comm comm, int axes, const int *sizes, const int *periodic) {
    const auto members = Members::of(comm);
    if (!members || axes < 1 || !sizes || !periodic)
        return std::nullopt;
    int cells = 1;
    for (int axis = 0; axis < axes; cells *= sizes[axis++])
        if (sizes[axis] < 1 || sizes[axis] > count_of(members->slots) / cells)
            return std::nullopt;
    const Grid grid{.sizes = {sizes, sizes + axes}, .periodic = {periodic, periodic + axes}};
    return ranks_for_topology(
        *members, cells, [&](const Placement &placement, const Distances &distances) {
            return tile_grid(grid, placement.layout, distances, placement.map);
        })[rank_in(comm)];
}

std::optional<int> rank_in_graph(MPI_Comm comm, int vertices, const int *index, const int *edges) {
    const auto members = Members::of(comm);
    if (!members || vertices < 1 || vertices > count_of(members->slots) || !index || !edges ||
        !std::is_sorted(index, index + vertices))
        return std::nullopt;
    Traffic traffic{vertices, {}};
    for (int vertex = 0, i = 0; vertex < vertices; vertex++) {
        for (; i < index[vertex]; i++) {
            if (edges[i] < 0 || edges[i] >= vertices)
                return std::nullopt;
            traffic.flows.push_back({vertex, edges[i], 1, 0});
        }
    }
    return ranks_for_topology(*members, traffic)[rank_in(comm)];
}

// `create` makes the topology on a communicator, and moves no rank.
template <class Create>
int create_with(std::optional<int> rank, MPI_Comm comm, MPI_Comm *result, Create create) {
    if (!rank)
        return create(comm);
    OwnedComm ordered;
    check(
        RR_MPI(Comm_split)(comm, *rank == MPI_UNDEFINED ? MPI_UNDEFINED : 0, *rank, &ordered.comm));
    *result = MPI_COMM_NULL;
    return *rank == MPI_UNDEFINED ? MPI_SUCCESS : create(ordered.comm);
}

// MPI has made the graph with no rank moved, which has also sorted out who declared which edge.
int improve(MPI_Comm *graph, MPI_Info info) {
    const auto members = Members::of(*graph);
    if (!members)
        return MPI_SUCCESS;
    const Exchange exchange(*graph);
    const Neighbours own = Neighbours::of(*graph);
    Traffic traffic{exchange.size(), {}};
    int rank = 0;
    for (const auto &serialized :
         exchange.gather(to_bytes(own.destinations, own.destination_weights))) {
        Neighbours theirs;
        from_bytes(serialized, theirs.destinations, theirs.destination_weights);
        for (std::size_t i = 0; i < theirs.destinations.size(); i++)
            if (theirs.destinations[i] >= 0)
                traffic.flows.push_back(
                    {rank, theirs.destinations[i], 1.0 * theirs.destination_weights[i], 0});
        rank++;
    }
    const int chosen = exchange.scatter(exchange.rank() == 0 ? ranks_for_topology(*members, traffic)
                                                             : std::vector<int>());
    OwnedComm unmoved;
    unmoved.comm = std::exchange(*graph, renumbered(*graph, chosen, info));
    return MPI_SUCCESS;
}

template <class Next>
int cart_create(Next next, MPI_Comm comm, int axes, const int *sizes, const int *periodic,
                int reorder, MPI_Comm *result) {
    return status_of([&] {
        return create_with(
            reorder && result ? rank_in_grid(comm, axes, sizes, periodic) : std::nullopt, comm,
            result, [&](MPI_Comm on) { return next(on, axes, sizes, periodic, 0, result); });
    });
}

template <class Next>
int graph_create(Next next, MPI_Comm comm, int vertices, const int *index, const int *edges,
                 int reorder, MPI_Comm *result) {
    return status_of([&] {
        return create_with(
            reorder && result ? rank_in_graph(comm, vertices, index, edges) : std::nullopt, comm,
            result, [&](MPI_Comm on) { return next(on, vertices, index, edges, 0, result); });
    });
}

template <auto find_rank>
constexpr auto map_with =
    [](auto next, MPI_Comm comm, int count, const int *first, const int *second, int *rank) {
        const int status = next(comm, count, first, second, rank);
        return status != MPI_SUCCESS ? status : status_of([&] {
            *rank = find_rank(comm, count, first, second).value_or(*rank);
            return status;
        });
    };

int improved(int status, int reorder, MPI_Comm *graph, MPI_Info info) {
    return status != MPI_SUCCESS || !reorder ? status
                                             : status_of([&] { return improve(graph, info); });
}

constexpr auto create_adjacent = [](auto next, MPI_Comm comm, int in, auto sources, auto in_weights,
                                    int out, auto destinations, auto out_weights, MPI_Info info,
                                    int reorder, MPI_Comm *result) {
    return improved(
        next(comm, in, sources, in_weights, out, destinations, out_weights, info, 0, result),
        reorder, result, info);
};

constexpr auto create_distributed = [](auto next, MPI_Comm comm, int count, auto sources,
                                       auto degrees, auto destinations, auto weights, MPI_Info info,
                                       int reorder, MPI_Comm *result) {
    return improved(next(comm, count, sources, degrees, destinations, weights, info, 0, result),
                    reorder, result, info);
};

} // namespace

void hook_topologies(const Features &features) {
    if (features.cart) {
        RR_HOOK(Cart_create, cart_create<decltype(next)>);
        RR_HOOK(Cart_map, map_with<rank_in_grid>);
    }
    if (features.graph) {
        RR_HOOK(Graph_create, graph_create<decltype(next)>);
        RR_HOOK(Graph_map, map_with<rank_in_graph>);
        RR_HOOK(Dist_graph_create, create_distributed);
        RR_HOOK(Dist_graph_create_adjacent, create_adjacent);
    }
}

} // namespace radixrank
