#include "runtime/mpi/members.hpp"

#include "core/base/text.hpp"

namespace radixrank {
namespace {

const std::shared_ptr<const JobLayout> *world_layout = nullptr; // kept to the end

} // namespace

void Members::use_for_world(std::shared_ptr<const JobLayout> job) {
    world_layout = new std::shared_ptr<const JobLayout>(std::move(job));
}

std::optional<Members> Members::of(MPI_Comm comm) {
    if (!world_layout || comm == MPI_COMM_NULL || is_inter(comm))
        return std::nullopt;
    Members members{*world_layout, ranks_in(MPI_COMM_WORLD, comm, sequence(size_of(comm)))};
    if (contains(members.slots, MPI_UNDEFINED))
        return std::nullopt;
    for (int &slot : members.slots)
        slot = members.job->slots()[slot];
    return members;
}

std::vector<int> take_ranks_in(MPI_Comm target, MPI_Group group, const std::vector<int> &ranks) {
    MPI_Group whole = MPI_GROUP_NULL;
    std::vector<int> result(ranks.size(), MPI_UNDEFINED);
    check(RR_MPI(Comm_group)(target, &whole));
    if (!ranks.empty())
        RR_MPI(Group_translate_ranks)(group, count_of(ranks), ranks.data(), whole, result.data());
    RR_MPI(Group_free)(&whole);
    RR_MPI(Group_free)(&group);
    return result;
}

std::vector<int> ranks_in(MPI_Comm target, MPI_Comm comm, const std::vector<int> &ranks,
                          bool remote) {
    if (comm == target)
        return ranks;
    MPI_Group group = MPI_GROUP_NULL;
    check(
        (remote && is_inter(comm) ? RR_MPI(Comm_remote_group) : RR_MPI(Comm_group))(comm, &group));
    return take_ranks_in(target, group, ranks);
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
