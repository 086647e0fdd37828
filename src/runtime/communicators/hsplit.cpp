#include "runtime/communicators/hsplit.hpp"

#include "core/base/text.hpp"
#include "radixrank.h"
#include "runtime/communicators/renumber.hpp"
#include "runtime/mpi/attribute.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/startup/negotiation.hpp"

#include <set>

namespace radixrank {
namespace {

// Of a communicator that a split made.
struct SplitInfo {
    int siblings;
    int index;
    const char *type;
};

// Where start-up made no job layout, one is made for the communicator, and handed on to its parts.
struct OwnLayout {
    Members members;
};

const char *interned(const std::string &name) {
    static std::mutex mutex;
    static auto *const names = new std::set<std::string>;
    const std::scoped_lock lock(mutex);
    return names->insert(name).first->c_str();
}

std::optional<Members> known_members(MPI_Comm comm) {
    const OwnLayout *own = Attribute<OwnLayout>::find(comm);
    return own ? own->members : Members::of(comm);
}

// Collective.
Members members_of(MPI_Comm comm) {
    if (auto known = known_members(comm))
        return *known;
    const auto job =
        negotiate(Exchange(comm), {.linked = true, .in_session = false, .layout_only = true}).job;
    if (!job)
        throw MpiFailure(MPI_ERR_OTHER);
    return Attribute<OwnLayout>::set(comm,
                                     std::make_unique<OwnLayout>(OwnLayout{{job, job->slots()}}))
        .members;
}

void hand_on_layout(MPI_Comm parent, MPI_Comm child) {
    const OwnLayout *own = child == MPI_COMM_NULL ? nullptr : Attribute<OwnLayout>::find(parent);
    if (!own)
        return;
    Members members{own->members.job, ranks_in(parent, child, sequence(size_of(child)))};
    for (int &slot : members.slots)
        slot = own->members.slots[slot];
    Attribute<OwnLayout>::set(child, std::make_unique<OwnLayout>(OwnLayout{members}));
}

std::optional<std::string> level_in(MPI_Info info) {
    std::string value(MPI_MAX_INFO_VAL + 1, '\0');
    int found = 0;
    if (info != MPI_INFO_NULL)
        check(RR_MPI(Info_get)(info, RADIXRANK_INFO_LEVEL, MPI_MAX_INFO_VAL, value.data(), &found));
    return found ? std::optional<std::string>(value.c_str()) : std::nullopt;
}

// The outermost level at which the slots differ; the depth if there is only one.
int parting_level(const JobLayout &job, const std::vector<int> &slots) {
    const auto [first, last] = std::minmax_element(slots.begin(), slots.end());
    return job.layout().shared_levels(*first, *last);
}

// Splits at the named level, or else at the first that divides. `present` has the slots that take
// part. Returns the level's name, or null if this process is in no part.
const char *split(MPI_Comm comm, const Members &members, std::vector<int> present,
                  const std::optional<std::string> &name, int key, MPI_Comm *part) {
    const JobLayout &job = *members.job;
    const int nowhere = job.layout().depth();
    const int level = name ? job.level_named(*name).value_or(nowhere) : parting_level(job, present);
    const int own = members.slots[rank_in(comm)];
    std::sort(present.begin(), present.end());
    int count = 0;
    int index = MPI_UNDEFINED;
    int previous = -1;
    for (const int slot : present) {
        if (job.bound_depth(slot) <= level)
            continue;
        count += previous < 0 || job.layout().shared_levels(previous, slot) <= level ? 1 : 0;
        index = slot == own ? count - 1 : index;
        previous = slot;
    }
    check(RR_MPI(Comm_split)(comm, index, key, part));
    if (*part == MPI_COMM_NULL)
        return nullptr;
    const char *type = interned(level_label(job.levels(), level));
    Attribute<SplitInfo>::set(*part, std::make_unique<SplitInfo>(SplitInfo{
                                         .siblings = count, .index = index, .type = type}));
    hand_on_layout(comm, *part);
    return type;
}

// Runs `work` on a sound communicator, and turns every failure into an error class.
template <class Work>
int serve(MPI_Comm comm, bool sound_arguments, Work work) {
    int finalized = 0;
    RR_MPI(Finalized)(&finalized);
    if (finalized)
        return MPI_ERR_OTHER;
    if (!sound_arguments)
        return MPI_ERR_ARG;
    int initialized = 0;
    RR_MPI(Initialized)(&initialized);
    if (comm == MPI_COMM_NULL || comm == MPI_Comm{})
        return MPI_ERR_COMM;
    if (!initialized && (comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF))
        return MPI_ERR_OTHER;
    int status = status_of([&] { return is_inter(comm) ? MPI_ERR_COMM : work(); });
    RR_MPI(Error_class)(status, &status);
    return status;
}

#if RR_HAS_MPI_4_CALLS
constexpr auto split_type = [](auto next, MPI_Comm comm, int type, int key, MPI_Info info,
                               MPI_Comm *part) {
    const auto members = part ? Members::of(comm) : std::nullopt;
    if (!members)
        return next(comm, type, key, info, part);
    // A process that passes MPI_UNDEFINED cannot know what the others ask for.
    std::vector<int> types(members->slots.size());
    check(RR_MPI(Allgather)(&type, 1, MPI_INT, types.data(), 1, MPI_INT, comm));
    const bool guided = contains(types, MPI_COMM_TYPE_HW_GUIDED);
    std::vector<int> present;
    for (std::size_t rank = 0; rank < types.size(); rank++)
        if (types[rank] == (guided ? MPI_COMM_TYPE_HW_GUIDED : MPI_COMM_TYPE_HW_UNGUIDED))
            present.push_back(members->slots[rank]);
    if (present.empty())
        return next(comm, type, key, info, part);
    const auto name = guided ? std::optional(level_in(info).value_or("")) : std::nullopt;
    const char *found = split(comm, *members, present, name, key, part);
    return found && !guided && info != MPI_INFO_NULL
               ? RR_MPI(Info_set)(info, RADIXRANK_INFO_LEVEL, found)
               : MPI_SUCCESS;
};
#endif

} // namespace

int hsplit(MPI_Comm comm, int key, MPI_Info info, MPI_Comm *part, MPI_Comm *roots) {
    for (MPI_Comm *result : {part, roots})
        if (result)
            *result = MPI_COMM_NULL;
    return serve(comm, part, [&] {
        const QuietErrors quiet(comm);
        const Members members = members_of(comm);
        const auto name = level_in(info);
        if (name && !members.job->level_named(*name) &&
            !contains(standard_level_names(),
                      canonical_level_name(replaced(lower(*name), "hwloc://", ""))))
            return MPI_ERR_INFO_VALUE;
        split(comm, members, members.slots, name, key, part);
        quiet.pass_on_to(*part);
        if (roots) {
            const bool is_root = *part != MPI_COMM_NULL && rank_in(*part) == 0;
            check(RR_MPI(Comm_split)(comm, is_root ? 0 : MPI_UNDEFINED, 0, roots));
            hand_on_layout(comm, *roots);
            quiet.pass_on_to(*roots);
        }
        return MPI_SUCCESS;
    });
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
        const auto members = known_members(comm);
        if (!members)
            return MPI_ERR_OTHER;
        std::vector<int> slots;
        int depth = members->job->layout().depth();
        for (int i = 0; i < nranks; i++) {
            if (ranks[i] < 0 || ranks[i] >= count_of(members->slots))
                return MPI_ERR_RANK;
            slots.push_back(members->slots[ranks[i]]);
            depth = std::min<int>(depth, members->job->bound_depth(slots.back()));
        }
        const int level = std::min(depth, parting_level(*members->job, slots)) - 1;
        *type = !contains(slots, members->slots[rank_in(comm)]) ? "unknown"
                : level < 0 ? "cluster"
                            : interned(level_label(members->job->levels(), level));
        return MPI_SUCCESS;
    });
}

int reorder(MPI_Comm comm, const char *order, MPI_Comm *reordered) {
    if (reordered)
        *reordered = MPI_COMM_NULL;
    return serve(comm, order && reordered, [&] {
        const QuietErrors quiet(comm);
        const Members members = members_of(comm);
        const Exchange exchange(comm);
        std::vector<int> ranks = sequence(exchange.size());
        try {
            if (exchange.rank() == 0 && OrderSpec::parse(order).kind != OrderSpec::Kind::none) {
                const Placement placement = members.placement();
                ranks = placement.ranks_under(map_of(OrderSpec::parse(order), placement.layout));
            }
        } catch (const Error &error) {
            say(error.at("radixrank_comm_reorder with " + quote(order)).what());
            ranks.assign(ranks.size(), -1);
        }
        const int rank = exchange.scatter(ranks);
        if (rank < 0)
            return MPI_ERR_ARG;
        *reordered = renumbered(comm, rank);
        hand_on_layout(comm, *reordered);
        quiet.pass_on_to(*reordered);
        return MPI_SUCCESS;
    });
}

void hook_hardware_splits() {
#if RR_HAS_MPI_4_CALLS
    RR_HOOK(Comm_split_type, guarded<split_type>);
#endif
}

} // namespace radixrank
