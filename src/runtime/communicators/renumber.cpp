#include "runtime/communicators/renumber.hpp"

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"

namespace radixrank {
namespace {

void copy_grid(MPI_Comm from, MPI_Comm onto, MPI_Comm *result) {
    int axes = 0;
    check(RR_MPI(Cartdim_get)(from, &axes));
    std::vector<int> sizes(axes + 1);
    std::vector<int> periodic(axes + 1);
    std::vector<int> position(axes + 1);
    if (axes > 0)
        check(RR_MPI(Cart_get)(from, axes, sizes.data(), periodic.data(), position.data()));
    check(RR_MPI(Cart_create)(onto, axes, sizes.data(), periodic.data(), 0, result));
}

void copy_graph(MPI_Comm from, MPI_Comm onto, MPI_Comm *result) {
    int vertices = 0;
    int ends = 0;
    check(RR_MPI(Graphdims_get)(from, &vertices, &ends));
    std::vector<int> index(vertices + 1);
    std::vector<int> edges(ends + 1);
    check(RR_MPI(Graph_get)(from, vertices, ends, index.data(), edges.data()));
    check(RR_MPI(Graph_create)(onto, vertices, index.data(), edges.data(), 0, result));
}

// Each sends its lists to the process that now has its old rank.
void move_neighbours(MPI_Comm from, MPI_Comm onto, MPI_Info info, MPI_Comm *result) {
    Neighbours n = Neighbours::of(from);
    const std::string sent =
        to_bytes(n.sources, n.source_weights, n.destinations, n.destination_weights);
    MPI_Request request = MPI_REQUEST_NULL;

    check(RR_MPI(Isend)(sent.data(), count_of(sent), MPI_BYTE, rank_in(from), 0, onto, &request));
    const auto received = receive_whole<std::string>(MPI_ANY_SOURCE, 0, onto);
    check(RR_MPI(Wait)(&request, MPI_STATUS_IGNORE));
    from_bytes(received, n.sources, n.source_weights, n.destinations, n.destination_weights);

    const int none = 0;
    const auto ranks = [&](const std::vector<int> &list) {
        return list.empty() ? &none : list.data();
    };
    const auto weights = [&](std::vector<int> &list) {
        return !n.weighted ? MPI_UNWEIGHTED : list.empty() ? MPI_WEIGHTS_EMPTY : list.data();
    };
    check(RR_MPI(Dist_graph_create_adjacent)(onto, count_of(n.sources), ranks(n.sources),
                                             weights(n.source_weights), count_of(n.destinations),
                                             ranks(n.destinations), weights(n.destination_weights),
                                             info, 0, result));
}

} // namespace

MPI_Comm renumbered(MPI_Comm comm, int rank, MPI_Info info) {
    int kind = MPI_UNDEFINED;
    OwnedComm plain;
    check(RR_MPI(Topo_test)(comm, &kind));
    check(RR_MPI(Comm_split)(comm, 0, rank, &plain.comm));
    MPI_Comm result = MPI_COMM_NULL;
    if (kind == MPI_CART)
        copy_grid(comm, plain.comm, &result);
    else if (kind == MPI_GRAPH)
        copy_graph(comm, plain.comm, &result);
    else if (kind == MPI_DIST_GRAPH)
        move_neighbours(comm, plain.comm, info, &result);
    else
        result = plain.release();
    return result;
}

} // namespace radixrank
