#include "runtime/communicators/hsplit.hpp"

#include "core/base/text.hpp"
#include "radixrank.h"
#include "runtime/mpi/attribute.hpp"
#include "runtime/mpi/hooks.hpp"

#include <set>

namespace radixrank {

const char *lasting_level_name(const JobLayout &job, int level) {
    static std::mutex mutex;
    static auto *const names = new std::set<std::string>;
    const std::scoped_lock lock(mutex);
    return names->insert(level_label(job.levels(), level)).first->c_str();
}

std::optional<std::string> level_in(MPI_Info info) {
    std::string value(MPI_MAX_INFO_VAL + 1, '\0');
    int found = 0;
    if (info != MPI_INFO_NULL)
        check(RR_MPI(Info_get)(info, RADIXRANK_INFO_LEVEL, MPI_MAX_INFO_VAL, value.data(), &found));
    return found ? std::optional<std::string>(value.c_str()) : std::nullopt;
}

int parting_level(const JobLayout &job, const std::vector<int> &slots) {
    const auto [first, last] = std::minmax_element(slots.begin(), slots.end());
    return job.layout().shared_levels(*first, *last);
}

std::unique_ptr<SplitInfo> plan_split(const JobLayout &job, std::vector<int> present, int own,
                                      const std::optional<std::string> &name) {
    const int nowhere = job.layout().depth();
    const int level = name ? job.level_named(*name).value_or(nowhere) : parting_level(job, present);
    std::sort(present.begin(), present.end());
    SplitInfo split{.siblings = 0, .index = MPI_UNDEFINED, .type = nullptr};
    int previous = -1;
    for (const int slot : present) {
        if (job.bound_depth(slot) <= level)
            continue;
        split.siblings +=
            previous < 0 || job.layout().shared_levels(previous, slot) <= level ? 1 : 0;
        split.index = slot == own ? split.siblings - 1 : split.index;
        previous = slot;
    }
    if (split.index != MPI_UNDEFINED)
        split.type = lasting_level_name(job, level);
    return std::make_unique<SplitInfo>(split);
}

namespace {

// Whose split a process asks for. One that passes MPI_UNDEFINED cannot know what the others do.
enum Request { no_request, our_split, mpis_split };

// Only MPI knows which processes can share memory, and what other resources it has names for.
Request request_of(const JobLayout &job, int type, const std::optional<std::string> &name) {
    if (type == MPI_UNDEFINED)
        return no_request;
    const bool is_our_level = name && lower(*name) != "mpi_shared_memory" && job.level_named(*name);
    return type == MPI_COMM_TYPE_HW_UNGUIDED || is_our_level ? our_split : mpis_split;
}

// Collective. Null on all members if the split is MPI's to make.
std::unique_ptr<SplitInfo> plan_split_type(const Exchange &exchange, int type, MPI_Info info) {
    const auto name = type == MPI_COMM_TYPE_HW_GUIDED ? level_in(info) : std::nullopt;
    const Members own = Members::of_launcher_ranks({launcher_rank()});
    const Request request = request_of(*own.job, type, name);
    if (exchange.greatest(request) != our_split)
        return nullptr;
    std::vector<int> present =
        exchange.gather_to_all(request == our_split ? own.slots.front() : -1);
    present.erase(std::remove(present.begin(), present.end(), -1), present.end());
    return plan_split(*own.job, present, own.slots.front(), name);
}

constexpr auto split_type = [](auto next, MPI_Comm comm, int type, int key, MPI_Info info,
                               MPI_Comm *part) {
    std::unique_ptr<SplitInfo> split;
    const bool agreed = contained([&] {
        if (part && (info == MPI_INFO_NULL || is_plausible_info(info)) && Members::are_known(comm))
            Exchange::together(comm, [&](const Exchange &exchange) {
                split = plan_split_type(exchange, type, info);
            });
    });
    if (!agreed || !split)
        return next(comm, type, key, info, part);
    const int status = RR_MPI(Comm_split)(comm, split->index, key, part);
    if (status != MPI_SUCCESS || *part == MPI_COMM_NULL)
        return status;
    const char *level = split->type;
    contained([&] { Attribute<SplitInfo>::set(*part, std::move(split)); });
    return type == MPI_COMM_TYPE_HW_UNGUIDED && info != MPI_INFO_NULL
               ? RR_MPI(Info_set)(info, RADIXRANK_INFO_LEVEL, level)
               : status;
};

} // namespace

void hook_hardware_splits() {
    // The two types of split came with sessions.
    if (RR_MPI(Group_from_session_pset))
        RR_HOOK(Comm_split_type, split_type);
}

} // namespace radixrank
