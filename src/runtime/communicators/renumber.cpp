#include "runtime/communicators/renumber.hpp"

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"

#include <climits>

namespace radixrank {
namespace {

// Each of these three gives `onto` the topology of the exchange's communicator.

OwnedComm copy_grid(const Exchange &from, MPI_Comm onto) {
    int axes = 0;
    check(RR_MPI(Cartdim_get)(from.comm(), &axes));
    std::vector<int> sizes(axes + 1);
    std::vector<int> periodic(axes + 1);
    std::vector<int> position(axes + 1);
    if (axes > 0)
        check(RR_MPI(Cart_get)(from.comm(), axes, sizes.data(), periodic.data(), position.data()));
    from.checkpoint();
    return OwnedComm::made_by([&](MPI_Comm *made) {
        return RR_MPI(Cart_create)(onto, axes, sizes.data(), periodic.data(), 0, made);
    });
}

OwnedComm copy_graph(const Exchange &from, MPI_Comm onto) {
    int vertices = 0;
    int ends = 0;
    check(RR_MPI(Graphdims_get)(from.comm(), &vertices, &ends));
    std::vector<int> index(vertices + 1);
    std::vector<int> edges(ends + 1);
    check(RR_MPI(Graph_get)(from.comm(), vertices, ends, index.data(), edges.data()));
    from.checkpoint();
    return OwnedComm::made_by([&](MPI_Comm *made) {
        return RR_MPI(Graph_create)(onto, vertices, index.data(), edges.data(), 0, made);
    });
}

// Each sends its lists to the process that now has its old rank.
OwnedComm move_neighbours(const Exchange &from, MPI_Comm onto, MPI_Info info) {
    Neighbours n = Neighbours::of(from.comm());
    const std::string sent =
        to_bytes(n.sources, n.source_weights, n.destinations, n.destination_weights);
    if (sent.size() > INT_MAX)
        throw std::length_error("a rank's neighbours take more than 2 GiB.");
    std::string received(from.greatest(count_of(sent)), '\0');
    from.checkpoint();
    check(RR_MPI(Sendrecv)(sent.data(), count_of(sent), MPI_BYTE, from.rank(), 0, received.data(),
                           count_of(received), MPI_BYTE, MPI_ANY_SOURCE, 0, onto,
                           MPI_STATUS_IGNORE));
    from_bytes(received, n.sources, n.source_weights, n.destinations, n.destination_weights);

    const int none = 0;
    const auto ranks = [&](const std::vector<int> &list) {
        return list.empty() ? &none : list.data();
    };
    const auto weights = [&](std::vector<int> &list) {
        return !n.weighted ? MPI_UNWEIGHTED : list.empty() ? MPI_WEIGHTS_EMPTY : list.data();
    };
    from.checkpoint();
    return OwnedComm::made_by([&](MPI_Comm *made) {
        return RR_MPI(Dist_graph_create_adjacent)(onto, count_of(n.sources), ranks(n.sources),
                                                  weights(n.source_weights),
                                                  count_of(n.destinations), ranks(n.destinations),
                                                  weights(n.destination_weights), info, 0, made);
    });
}

} // namespace

OwnedComm renumbered(const Exchange &exchange, int rank, MPI_Info info) {
    int kind = MPI_UNDEFINED;
    check(RR_MPI(Topo_test)(exchange.comm(), &kind));
    OwnedComm plain = exchange.split(0, rank);
    if (kind == MPI_UNDEFINED)
        return plain;
    // The program's handler must not hear of a communicator that it has never seen.
    const QuietErrors quiet(plain.comm);
    OwnedComm result = kind == MPI_CART    ? copy_grid(exchange, plain.comm)
                       : kind == MPI_GRAPH ? copy_graph(exchange, plain.comm)
                                           : move_neighbours(exchange, plain.comm, info);
    quiet.pass_on_to(result.comm);
    return result;
}

} // namespace radixrank
