#include "runtime/communicators/interface.hpp"

#include "core/base/text.hpp"
#include "runtime/communicators/creation.hpp"
#include "runtime/communicators/hsplit.hpp"
#include "runtime/communicators/renumber.hpp"
#include "runtime/mpi/attribute.hpp"
#include "runtime/startup/negotiation.hpp"

namespace radixrank {
namespace {

// Where start-up made no job layout, one is made for the communicator, and handed on to its parts.
struct OwnLayout {
    Members members;
};

// Collective.
Members members_of(const Exchange &exchange) {
    if (const OwnLayout *own = Attribute<OwnLayout>::find(exchange.comm()))
        return own->members;
    if (Members::are_known(exchange.comm()))
        return Members::gathered(exchange);
    Negotiation negotiation({.linked = true, .in_session = false, .layout_only = true});
    const auto job = negotiation.run(exchange).job;
    if (!job)
        throw MpiFailure(MPI_ERR_OTHER);
    auto own = std::make_unique<OwnLayout>(OwnLayout{{.job = job, .slots = job->slots()}});
    exchange.checkpoint();
    return Attribute<OwnLayout>::set(exchange.comm(), std::move(own)).members;
}

void hand_on_layout(MPI_Comm parent, const OwnedComm &child) {
    const OwnLayout *own = child ? Attribute<OwnLayout>::find(parent) : nullptr;
    if (!own)
        return;
    Members members{
        .job = own->members.job,
        .slots = ranks_in(parent, OwnedGroup::of(child.comm), sequence(size_of(child.comm)))};
    for (int &slot : members.slots)
        slot = own->members.slots[slot];
    Attribute<OwnLayout>::set(child.comm, std::make_unique<OwnLayout>(OwnLayout{members}));
}

// Runs `work` on a sound communicator, and turns every failure into an error class.
template <class Work>
int serve(MPI_Comm comm, bool sound_arguments, Work work) {
    if (world_has_ended())
        return MPI_ERR_OTHER;
    if (!sound_arguments)
        return MPI_ERR_ARG;
    int initialized = 0;
    RR_MPI(Initialized)(&initialized);
    if (!is_plausible_comm(comm))
        return MPI_ERR_COMM;
    if (!initialized && (comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF))
        return MPI_ERR_OTHER;
    int status = MPI_SUCCESS;
    contained([&] { status = is_inter(comm) ? MPI_ERR_COMM : work(); },
              [&](const std::exception &failure) { status = error_class_of(failure); });
    return status;
}

// Runs make(exchange, made) on all members, and hands out the communicators if all have succeeded.
// The handler is set aside only if no other thread can need it meanwhile.
template <class Make>
int serve_together(MPI_Comm comm, const std::array<MPI_Comm *, 2> &results, Make make) {
    int initialized = 0;
    int thread_level = MPI_THREAD_MULTIPLE;
    RR_MPI(Initialized)(&initialized);
    if (initialized)
        RR_MPI(Query_thread)(&thread_level);
    std::optional<QuietErrors> quiet;
    if (thread_level != MPI_THREAD_MULTIPLE)
        quiet.emplace(comm);
    std::array<OwnedComm, 2> made;
    int status = MPI_SUCCESS;
    Exchange::together(comm, [&](const Exchange &exchange) {
        status = make(exchange, made);
        for (const OwnedComm &each : made)
            hand_on_layout(comm, each);
    });
    for (std::size_t i = 0; i < made.size(); i++) {
        if (!made[i])
            continue;
        if (quiet)
            quiet->pass_on_to(made[i].comm);
        *results[i] = made[i].release();
        register_creation(comm, results[i]);
    }
    return status;
}

bool is_level_name(const JobLayout &job, const std::string &name) {
    return job.level_named(name) ||
           contains(standard_level_names(),
                    canonical_level_name(replaced(lower(name), "hwloc://", "")));
}

// All are -1 if the order is wrong.
std::vector<int> ranks_in_order(const Members &members, const char *order) {
    try {
        const OrderSpec spec = OrderSpec::parse(order);
        if (spec.kind == OrderSpec::Kind::none)
            return sequence(count_of(members.slots));
        const Placement placement = members.placement();
        return placement.ranks_under(map_of(spec, placement.layout));
    } catch (const Error &error) {
        say(error.at("radixrank_comm_reorder with " + quote(order)).what());
        return std::vector<int>(members.slots.size(), -1);
    }
}

} // namespace

int hsplit(MPI_Comm comm, int key, MPI_Info info, MPI_Comm *part, MPI_Comm *roots) {
    for (MPI_Comm *result : {part, roots})
        if (result)
            *result = MPI_COMM_NULL;
    const auto make = [&](const Exchange &exchange, std::array<OwnedComm, 2> &made) {
        const Members members = members_of(exchange);
        const auto name = level_in(info);
        if (exchange.greatest(name && !is_level_name(*members.job, *name)) != 0)
            return MPI_ERR_INFO_VALUE;
        auto split = plan_split(*members.job, members.slots, members.slots[exchange.rank()], name);
        made[0] = exchange.split(split->index, key);
        if (made[0])
            Attribute<SplitInfo>::set(made[0].comm, std::move(split));
        if (roots)
            made[1] = exchange.split(made[0] && rank_in(made[0].comm) == 0 ? 0 : MPI_UNDEFINED, 0);
        return MPI_SUCCESS;
    };
    return serve(comm, part, [&] { return serve_together(comm, {part, roots}, make); });
}

int get_hlevel_info(MPI_Comm comm, int *num_comms, int *index, const char **type) {
    return serve(comm, num_comms && index && type, [&] {
        const SplitInfo *split_info = Attribute<SplitInfo>::find(comm);
        if (!split_info)
            return MPI_ERR_COMM;
        *num_comms = split_info->siblings;
        *index = split_info->index;
        *type = split_info->type;
        return MPI_SUCCESS;
    });
}

int get_min_hlevel(MPI_Comm comm, int nranks, const int *ranks, const char **type) {
    return serve(comm, nranks > 0 && ranks && type, [&] {
        const OwnLayout *own = Attribute<OwnLayout>::find(comm);
        if (!own && !Members::are_known(comm))
            return MPI_ERR_OTHER;
        const std::vector<int> asked(ranks, ranks + nranks);
        if (!std::all_of(asked.begin(), asked.end(),
                         [&](int rank) { return is_rank_of(comm, rank); }))
            return MPI_ERR_RANK;
        Members members =
            own ? Members{.job = own->members.job, .slots = {}} : Members::translated(comm, asked);
        for (int i = 0; own && i < nranks; i++)
            members.slots.push_back(own->members.slots[asked[i]]);
        int depth = parting_level(*members.job, members.slots);
        for (const int slot : members.slots)
            depth = std::min(depth, members.job->bound_depth(slot));
        *type = !contains(asked, rank_in(comm)) ? "unknown"
                : depth == 0                    ? "cluster"
                                                : lasting_level_name(*members.job, depth - 1);
        return MPI_SUCCESS;
    });
}

int reorder(MPI_Comm comm, const char *order, MPI_Comm *reordered) {
    if (reordered)
        *reordered = MPI_COMM_NULL;
    const auto make = [&](const Exchange &exchange, std::array<OwnedComm, 2> &made) {
        const Members members = members_of(exchange);
        const int rank = exchange.scatter(exchange.rank() == 0 ? ranks_in_order(members, order)
                                                               : std::vector<int>());
        if (rank < 0)
            return MPI_ERR_ARG;
        made[0] = renumbered(exchange, rank);
        return MPI_SUCCESS;
    };
    return serve(comm, order && reordered,
                 [&] { return serve_together(comm, {reordered, nullptr}, make); });
}

} // namespace radixrank
