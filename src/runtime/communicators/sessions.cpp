#include "runtime/communicators/sessions.hpp"

#include "core/base/text.hpp"
#include "runtime/mpi/hooks.hpp"

namespace radixrank {

#if RR_HAS_MPI_4_CALLS
namespace {

const char *const world_set = "mpi://WORLD";

struct ProcessSets {
    // Each level whose member holds this process, as "radixrank://socket".
    int count() const { return job->bound_depth(slot); }
    std::string name(int level) const { return "radixrank://" + level_label(job->levels(), level); }

    // The launcher's ranks of a set's members, in the new order. Nothing if the set is not ours.
    std::optional<std::vector<int>> members(const char *set) const {

        const std::string wanted = lower(set ? set : "");
        std::pair slots(0, wanted == lower(world_set) ? job->size() : 0);
        for (int level = 0; level < count(); level++)
            if (wanted == name(level))
                slots = job->member_around(slot, level);
        std::vector<int> ranks;
        for (const int process : inverse(job->new_ranks()))
            if (job->slots()[process] >= slots.first && job->slots()[process] < slots.second)
                ranks.push_back(process);
        return ranks.empty() ? std::nullopt : std::optional(ranks);
    }

    std::shared_ptr<const JobLayout> job;
    int slot;
};

const ProcessSets *sets = nullptr; // kept to the end

constexpr auto group_from = [](auto next, MPI_Session session, const char *name, MPI_Group *group) {
    const auto members = group ? sets->members(name) : std::nullopt;
    if (!members)
        return next(session, name, group);
    MPI_Group world = MPI_GROUP_NULL;
    check(next(session, world_set, &world));
    const int status = RR_MPI(Group_incl)(world, count_of(*members), members->data(), group);
    RR_MPI(Group_free)(&world);
    return status;
};

constexpr auto count_sets = [](auto next, MPI_Session session, MPI_Info info, int *count) {
    check(next(session, info, count));
    *count += sets->count();
    return MPI_SUCCESS;
};

// Ours follow the two that every MPI has, since its others may grow in number and an index must
// keep its name. A length of 0 asks for the length.
constexpr auto nth_set = [](auto next, MPI_Session session, MPI_Info info, int index, int *length,
                            char *name) {
    constexpr int first = 2;
    if (index < first || !length)
        return next(session, info, index, length, name);
    if (index >= first + sets->count())
        return next(session, info, index - sets->count(), length, name);
    const std::string text = sets->name(index - first);
    if (*length > 0)
        name[text.copy(name, *length - 1)] = '\0';
    *length = count_of(text) + 1;
    return MPI_SUCCESS;
};

constexpr auto describe_set = [](auto next, MPI_Session session, const char *name, MPI_Info *info) {
    const auto members =
        info && name && starts_with(name, "radixrank:") ? sets->members(name) : std::nullopt;
    if (!members)
        return next(session, name, info);
    check(RR_MPI(Info_create)(info));
    return RR_MPI(Info_set)(*info, "mpi_size", std::to_string(members->size()).c_str());
};

} // namespace

void hook_sessions(const std::shared_ptr<const JobLayout> &job, int launcher_rank) {
    sets = new ProcessSets{.job = job, .slot = job->slots()[launcher_rank]};
    RR_HOOK(Group_from_session_pset, guarded<group_from>);
    RR_HOOK(Session_get_num_psets, guarded<count_sets>);
    RR_HOOK(Session_get_nth_pset, guarded<nth_set>);
    RR_HOOK(Session_get_pset_info, guarded<describe_set>);
}
#else
void hook_sessions(const std::shared_ptr<const JobLayout> &, int) {}
#endif

} // namespace radixrank
