#include "runtime/communicators/creation.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/order/order_spec.hpp"
#include "runtime/communicators/renumber.hpp"
#include "runtime/mpi/comm_table.hpp"
#include "runtime/mpi/hooks.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <map>
#include <mutex>

namespace radixrank {
namespace {

constexpr const char *unnamed_call = "other";

struct CreationState {
    // Numbers the communicators of each call and size, from 1.
    int next_sequence(std::string_view call, int size) {
        const std::scoped_lock lock(mutex);
        int &count = counts[{call, size}];
        return count = std::min(count, INT_MAX - 1) + 1;
    }

    std::vector<Rule> rules;
    CreationObserver observer;
    std::mutex mutex = {};
    std::map<std::pair<std::string_view, int>, int> counts = {};
};

CreationState *creation_state = nullptr; // kept to the end

// Marks a call in which any communicator that is made is MPI's own. MPI-IO duplicates through the
// same functions as the program, and relies on the duplicate's order.
class InsideMpi {
public:
    InsideMpi() : is_nested(std::exchange(inside_, true)) {}
    InsideMpi(const InsideMpi &) = delete;
    InsideMpi &operator=(const InsideMpi &) = delete;
    ~InsideMpi() { inside_ = is_nested; }

    static bool is_so() { return inside_; }

private:
    static inline thread_local bool inside_ = false;
    bool is_nested;
};

// The first rule for it; with a sequence of 0, the first for any sequence.
const Rule *rule_for(const char *call, int size, int sequence) {
    for (const Rule &rule : creation_state->rules)
        if (rule.covers(call, size) &&
            (sequence == 0 || rule.sequence == 0 || rule.sequence == sequence))
            return &rule;
    return nullptr;
}

// A rule with no size cannot be checked at MPI_Init, and by now the job is under way.
void warn_of_unfit_grid(const Rule &rule, int size) {
    static std::atomic<bool> said;
    if (!said.exchange(true))
        say("warning: the order " + printable(rule.order) + " of a rule for " + rule.call +
            " does not fit a communicator of " + counted(size, "rank") +
            ", which keeps its order.\nGive the rule a size, or write * for the extents that "
            "vary.");
}

// This process's new rank; nothing if no rank moves.
std::optional<int> apply_rule(const Exchange &exchange, const Rule &rule,
                              std::vector<int> &launcher_ranks) {
    const OrderSpec spec = OrderSpec::parse(rule.order);
    if (spec.kind == OrderSpec::Kind::none)
        return {};
    if (spec.kind == OrderSpec::Kind::grid && !spec.grid.fits(exchange.size())) {
        if (exchange.rank() == 0)
            warn_of_unfit_grid(rule, exchange.size());
        return {};
    }
    const Placement placement = Members::of_launcher_ranks(launcher_ranks).placement();
    const Map map = map_of(spec, placement.layout);
    if (map == placement.map)
        return {};
    const std::vector<int> new_ranks = placement.ranks_under(map);
    const std::vector<int> before = launcher_ranks;
    for (int rank = 0; rank < exchange.size(); rank++)
        launcher_ranks[new_ranks[rank]] = before[rank];
    return new_ranks[exchange.rank()];
}

// Collective. Members may have made different numbers of such communicators, so rank 0's count
// holds.
std::optional<int> number_and_apply_rules(const Exchange &exchange, Creation &creation,
                                          bool &internal) {
    struct Member {
        int launcher_rank;
        int sequence; // 0 if it takes the communicator for MPI's own
    };
    const auto members = exchange.gather_to_all(Member{
        .launcher_rank = launcher_rank(),
        .sequence = internal ? 0 : creation_state->next_sequence(creation.call, exchange.size())});
    for (const Member &member : members) {
        creation.launcher_ranks.push_back(member.launcher_rank);
        internal = internal || member.sequence == 0;
    }
    if (internal)
        return {};
    creation.sequence = members.front().sequence;
    const Rule *rule = rule_for(creation.call, exchange.size(), creation.sequence);
    return rule ? apply_rule(exchange, *rule, creation.launcher_ranks) : std::nullopt;
}

// The program does not have the communicator yet, so it may be replaced.
void settle(Creation &creation, CommEntry &entry, OwnedComm &replaced) {
    const bool is_pending = creation.relation == Creation::pending_duplicate;
    const bool parent_is_within_job = comm_table::is_within_job(creation.parent);
    entry.within_job =
        is_pending ? parent_is_within_job
                   : !is_inter(creation.comm) &&
                         (parent_is_within_job || comm_table::group_is_within_job(creation.comm));
    const int size = size_of(is_pending ? creation.parent : creation.comm);
    const bool has_rule = rule_for(creation.call, size, 0) != nullptr;
    if (!has_rule && !creation_state->observer)
        return;
    if (!entry.within_job || is_pending ||
        (creation.relation == Creation::duplicate && !has_rule)) {
        if (!entry.internal)
            creation.sequence = creation_state->next_sequence(creation.call, size);
        return;
    }
    replaced = renumber_in_place(creation.comm, [&](const Exchange &exchange) {
        return number_and_apply_rules(exchange, creation, entry.internal);
    });
}

void follow(Creation creation, MPI_Comm *result) {
    const auto parent = comm_table::find(creation.parent);
    CommEntry entry{.internal = InsideMpi::is_so() ||
                                (parent ? parent->internal : creation.parent != MPI_COMM_NULL)};
    OwnedComm replaced;
    creation.failed = !contained([&] { settle(creation, entry, replaced); });
    creation.call = entry.internal ? unnamed_call : creation.call;
    *result = creation.comm;
    comm_table::replace(creation.comm, entry);
    if (creation_state->observer)
        creation_state->observer(creation);
}

constexpr auto inside_mpi = [](auto next, auto... arguments) {
    const InsideMpi inside;
    return next(arguments...);
};

constexpr int no_parent = -1;

// `parent` and `result` are positions among the call's arguments.
template <int parent, int result, class Next, class... Arguments>
int create(const char *call, Creation::Relation relation, Next next, Arguments... arguments) {
    const int status = inside_mpi(next, arguments...);
    const std::tuple all(arguments...);
    MPI_Comm *made = std::get<result>(all);
    MPI_Comm from = MPI_COMM_NULL;
    if constexpr (parent != no_parent)
        from = std::get<parent>(all);
    if (status == MPI_SUCCESS && *made != MPI_COMM_NULL)
        follow({.parent = from, .comm = *made, .relation = relation, .call = call}, made);
    return status;
}

} // namespace

void register_creation(MPI_Comm parent, MPI_Comm *made) {
    if (find_hook("MPI_Comm_dup"))
        follow({.parent = parent,
                .comm = *made,
                .relation = Creation::other_members,
                .call = unnamed_call},
               made);
}

#define RR_CREATES(name, call, relation, parent, result)                                           \
    RR_HOOK(name,                                                                                  \
            [](auto... all) { return create<parent, result>(call, Creation::relation, all...); })

void hook_creation(MPI_Comm world, const std::vector<Rule> &rules, CreationObserver observer) {
    creation_state = new CreationState{.rules = rules, .observer = observer};
    comm_table::start();
    for (MPI_Comm comm : {world, MPI_COMM_SELF})
        comm_table::replace(comm, {.within_job = true});

    RR_CREATES(Comm_dup, "dup", duplicate, 0, 1);
    RR_CREATES(Comm_dup_with_info, "dup", duplicate, 0, 2);
    RR_CREATES(Comm_split, "split", other_members, 0, 3);
    RR_CREATES(Comm_split_type, "split_type", other_members, 0, 4);
    RR_CREATES(Comm_create, "create", other_members, 0, 2);
    RR_CREATES(Comm_create_group, "create_group", other_members, 0, 3);
    RR_CREATES(Cart_create, "cart_create", other_members, 0, 5);
    RR_CREATES(Cart_sub, "cart_sub", other_members, 0, 2);
    RR_CREATES(Graph_create, "graph_create", other_members, 0, 5);
    RR_CREATES(Dist_graph_create, "dist_graph_create", other_members, 0, 8);
    RR_CREATES(Dist_graph_create_adjacent, "dist_graph_create_adjacent", other_members, 0, 9);
    RR_CREATES(Comm_idup, unnamed_call, pending_duplicate, 0, 1);
    RR_CREATES(Intercomm_create, unnamed_call, same_members, 0, 5);
    RR_CREATES(Intercomm_merge, unnamed_call, other_members, 0, 2);
    RR_CREATES(Comm_accept, unnamed_call, same_members, 3, 4);
    RR_CREATES(Comm_connect, unnamed_call, same_members, 3, 4);
    RR_CREATES(Comm_spawn, unnamed_call, same_members, 5, 6);
    RR_CREATES(Comm_spawn_multiple, unnamed_call, same_members, 6, 7);
    RR_CREATES(Comm_join, unnamed_call, other_members, no_parent, 1);
    RR_CREATES(Comm_idup_with_info, unnamed_call, pending_duplicate, 0, 2);
    RR_CREATES(Comm_create_from_group, unnamed_call, other_members, no_parent, 4);
    RR_CREATES(Intercomm_create_from_groups, unnamed_call, other_members, no_parent, 7);
    RR_HOOK(File_open, inside_mpi);
}

} // namespace radixrank
