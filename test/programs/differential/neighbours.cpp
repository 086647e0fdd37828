// Neighbourhood collectives on graphs so dense that the library combines their messages.
#include "buffer.hpp"
#include "forms.hpp"

// Directed, with loops and repeated edges.
MPI_Comm dense_graph(Step &step) {
    Ints sources;
    Ints destinations;
    for (int i = 0; i < 2 * step.size * step.size; i++) {
        const int from = step.shared.below(step.size);
        const int to = step.shared.below(step.size);
        if (from == step.rank)
            destinations.push_back(to);
        if (to == step.rank)
            sources.push_back(from);
    }
    const int in_degree = static_cast<int>(sources.size());
    const int out_degree = static_cast<int>(destinations.size());
    sources.push_back(0); // no array may be null
    destinations.push_back(0);
    const Ints weights(sources.size() + destinations.size(), 1);
    MPI_Comm graph = MPI_COMM_NULL;
    MPI_Dist_graph_create_adjacent(step.comm, in_degree, sources.data(), weights.data(), out_degree,
                                   destinations.data(), weights.data(), MPI_INFO_NULL, 0, &graph);
    MPI_Comm_set_errhandler(graph, counting_handler());
    return graph;
}

namespace {

void even_blocks(Step &step, int ints, int in_degree, int out_degree) {
    const Buffer in(step.own, relative_layout(step.own), ints, out_degree + 1);
    const Buffer out(step.own, any_layout(step.own), ints, in_degree + 1);
    if (step.shared.one_in(2))
        ANY_FORM(step, out.values, Neighbor_allgather, neighbor_allgather, in.address, in.count,
                 in.type, out.address, out.count, out.type);
    else
        ANY_FORM(step, out.values, Neighbor_alltoall, neighbor_alltoall, in.address, in.count,
                 in.type, out.address, out.count, out.type);
}

// Rank r sends blocks of `ints` + r integers.
void uneven_blocks(Step &step, int ints, const Ints &sources, int most_blocks) {
    const int room = ints + step.size;
    const Ints in = random_ints(step.own, room * most_blocks);
    Ints out = random_ints(step.own, room * most_blocks);
    const Ints counts(most_blocks, ints + step.rank);
    Ints received;
    Ints places;
    for (const int source : sources)
        received.push_back(ints + source);
    for (int i = most_blocks - 1; i >= 0; i--)
        places.push_back(i * room);
    if (step.shared.one_in(2))
        BLOCKING(step, out, Neighbor_allgatherv, in.data(), counts[0], MPI_INT, out.data(),
                 received.data(), places.data(), MPI_INT);
    else
        BLOCKING(step, out, Neighbor_alltoallv, in.data(), counts.data(), places.data(), MPI_INT,
                 out.data(), received.data(), places.data(), MPI_INT);
}

} // namespace

void neighbour_collectives(Step &step) {
    MPI_Comm graph = dense_graph(step);
    int in_degree = 0;
    int out_degree = 0;
    int weighted = 0;
    MPI_Dist_graph_neighbors_count(graph, &in_degree, &out_degree, &weighted);
    const int most_blocks = in_degree + out_degree + 1;
    Ints sources(most_blocks);
    Ints unused(most_blocks);
    MPI_Dist_graph_neighbors(graph, in_degree, sources.data(), unused.data(), out_degree,
                             unused.data(), unused.data());
    Step on_graph(graph, step.shared.next());
    for (int call = 0; call < 7; call++) {
        // At 253 integers, only some ranks' uneven blocks are above neighbor_up_to.
        const int ints =
            step.shared.one_in(5) ? step.shared.one_of({0, 253, 3000}) : 1 + step.shared.below(40);
        if (step.shared.one_in(2))
            even_blocks(on_graph, ints, in_degree, out_degree);
        else
            uneven_blocks(on_graph, ints, sources, most_blocks);
    }
    MPI_Comm_free(&graph);
}
