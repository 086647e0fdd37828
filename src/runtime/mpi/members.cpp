#include "runtime/mpi/members.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/comm_table.hpp"

namespace radixrank {
namespace {

const std::shared_ptr<const JobLayout> *world_layout = nullptr; // start-up keeps it to the end

} // namespace

void Members::use_for_world(const std::shared_ptr<const JobLayout> &job) { world_layout = &job; }

bool Members::are_known(MPI_Comm comm) { return world_layout && comm_table::is_within_job(comm); }

Members Members::of_launcher_ranks(std::vector<int> ranks) {
    Members members{.job = *world_layout, .slots = std::move(ranks)};
    for (int &slot : members.slots)
        slot = members.job->slots()[slot];
    return members;
}

Members Members::gathered(const Exchange &exchange) {
    return of_launcher_ranks(exchange.gather_to_all(launcher_rank()));
}

Members Members::translated(MPI_Comm comm, const std::vector<int> &ranks) {
    return of_launcher_ranks(ranks_in(MPI_COMM_WORLD, OwnedGroup::of(comm), ranks));
}

std::vector<int> ranks_in(MPI_Comm target, const OwnedGroup &group, const std::vector<int> &ranks) {
    std::vector<int> result(ranks.size(), MPI_UNDEFINED);
    const OwnedGroup whole = OwnedGroup::of(target);
    if (!ranks.empty())
        check(RR_MPI(Group_translate_ranks)(group.group, count_of(ranks), ranks.data(), whole.group,
                                            result.data()));
    return result;
}

bool Neighbours::are_within(int size) const {
    const auto is_valid = [&](int rank) {
        return rank == MPI_PROC_NULL || (rank >= 0 && rank < size);
    };
    return std::all_of(sources.begin(), sources.end(), is_valid) &&
           std::all_of(destinations.begin(), destinations.end(), is_valid);
}

Neighbours Neighbours::of(MPI_Comm comm) {
    Neighbours n;
    int kind = MPI_UNDEFINED;
    int in = 0;
    int out = 0;
    check(RR_MPI(Topo_test)(comm, &kind));
    if (kind == MPI_CART) {
        check(RR_MPI(Cartdim_get)(comm, &out));
        n.sources.resize(2 * static_cast<std::size_t>(out));
        for (int axis = 0; axis < out; axis++)
            check(
                RR_MPI(Cart_shift)(comm, axis, 1, &n.sources[2 * axis], &n.sources[2 * axis + 1]));
        n.destinations = n.sources;
    } else if (kind == MPI_GRAPH) {
        check(RR_MPI(Graph_neighbors_count)(comm, rank_in(comm), &out));
        n.sources.resize(out);
        if (out > 0)
            check(RR_MPI(Graph_neighbors)(comm, rank_in(comm), out, n.sources.data()));
        n.destinations = n.sources;
    } else if (kind == MPI_DIST_GRAPH) {
        int weighted = 0;
        check(RR_MPI(Dist_graph_neighbors_count)(comm, &in, &out, &weighted));
        n.weighted = weighted != 0;
        // One more each, since MPI refuses a null array even of no items.
        n.sources = n.source_weights = std::vector<int>(in + 1, 1);
        n.destinations = n.destination_weights = std::vector<int>(out + 1, 1);
        check(RR_MPI(Dist_graph_neighbors)(
            comm, in, n.sources.data(), n.weighted ? n.source_weights.data() : MPI_UNWEIGHTED, out,
            n.destinations.data(), n.weighted ? n.destination_weights.data() : MPI_UNWEIGHTED));
        for (auto *list : {&n.sources, &n.source_weights, &n.destinations, &n.destination_weights})
            list->pop_back();
    }
    return n;
}

} // namespace radixrank
