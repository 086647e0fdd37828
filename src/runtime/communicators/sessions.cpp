#include "runtime/communicators/sessions.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/hooks.hpp"

#include <cstdio>

#include <strings.h>

namespace radixrank {

namespace {

const char *const world_set = "mpi://WORLD";

// It is made with all the memory that it needs, so these calls fail only where MPI's do.
struct ProcessSets {
    using Slots = std::pair<int, int>; // the first, and past the last

    // For each level whose member holds this process.
    struct Set {
        std::string name; // "radixrank://socket"
        Slots slots;
    };

    int count() const { return count_of(own_sets); }

    const Set *find(const char *name) const {
        for (const Set &set : own_sets)
            if (name && strcasecmp(name, set.name.c_str()) == 0)
                return &set;
        return nullptr;
    }

    // Of the processes in those slots, in the new order.
    int make_group(MPI_Group world, Slots slots, MPI_Group *group) {
        const std::scoped_lock lock(mutex);
        for (int process = 0; process < job->size(); process++)
            ranks[job->new_ranks()[process]] = process;
        const int *end = std::remove_if(ranks.get(), ranks.get() + job->size(), [&](int process) {
            return job->slots()[process] < slots.first || job->slots()[process] >= slots.second;
        });
        return RR_MPI(Group_incl)(world, static_cast<int>(end - ranks.get()), ranks.get(), group);
    }

    std::shared_ptr<const JobLayout> job;
    std::unique_ptr<int[]> ranks; // not resident until a group is made
    std::vector<Set> own_sets = {};
    std::mutex mutex = {};
};

ProcessSets *sets = nullptr; // kept to the end

constexpr auto group_from = [](auto next, MPI_Session session, const char *name, MPI_Group *group) {
    const ProcessSets::Set *set = sets->find(name);
    if (!group || !name || (!set && strcasecmp(name, world_set) != 0))
        return next(session, name, group);
    MPI_Group world = MPI_GROUP_NULL;
    int status = next(session, world_set, &world);
    if (status != MPI_SUCCESS)
        return status;
    status =
        sets->make_group(world, set ? set->slots : ProcessSets::Slots(0, sets->job->size()), group);
    RR_MPI(Group_free)(&world);
    return status;
};

constexpr auto count_sets = [](auto next, MPI_Session session, MPI_Info info, int *count) {
    const int status = next(session, info, count);
    if (status == MPI_SUCCESS)
        *count += sets->count();
    return status;
};

// Ours follow the two that every MPI has, since its others may grow in number and an index must
// keep its name. A length of 0 asks for the length.
constexpr auto nth_set = [](auto next, MPI_Session session, MPI_Info info, int index, int *length,
                            char *name) -> int {
    constexpr int first = 2;
    if (index < first || !length)
        return next(session, info, index, length, name);
    if (index >= first + sets->count())
        return next(session, info, index - sets->count(), length, name);
    int asked = *length;
    if (const int status = next(session, info, 0, &asked, name); status != MPI_SUCCESS)
        return status;
    const std::string &text = sets->own_sets[index - first].name;
    if (*length > 0)
        name[text.copy(name, *length - 1)] = '\0';
    *length = count_of(text) + 1;
    return MPI_SUCCESS;
};

constexpr auto describe_set = [](auto next, MPI_Session session, const char *name, MPI_Info *info) {
    const ProcessSets::Set *set = sets->find(name);
    if (!set || !info)
        return next(session, name, info);
    // Open MPI 5 fails to describe mpi://WORLD, so the answer does not start from that.
    if (const int status = RR_MPI(Info_create)(info); status != MPI_SUCCESS)
        return status;
    char size[16];
    std::snprintf(size, sizeof size, "%d", set->slots.second - set->slots.first);
    return RR_MPI(Info_set)(*info, "mpi_size", size);
};

} // namespace

void hook_sessions(const std::shared_ptr<const JobLayout> &job, int launcher_rank) {
    if (!RR_MPI(Group_from_session_pset))
        return;
    sets = new ProcessSets{.job = job, .ranks = std::unique_ptr<int[]>(new int[job->size()])};
    const int slot = job->slots()[launcher_rank];
    for (int level = 0; level < job->bound_depth(slot); level++)
        sets->own_sets.push_back({.name = "radixrank://" + level_label(job->levels(), level),
                                  .slots = job->member_around(slot, level)});
    RR_HOOK(Group_from_session_pset, group_from);
    RR_HOOK(Session_get_num_psets, count_sets);
    RR_HOOK(Session_get_nth_pset, nth_set);
    RR_HOOK(Session_get_pset_info, describe_set);
}

} // namespace radixrank
