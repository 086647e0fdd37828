// The runtime's one exported function, and what start-up leads to.
#include "abi/runtime_interface.h"
#include "core/base/error.hpp"
#include "core/config/environment.hpp"
#include "runtime/collectives/dispatch.hpp"
#include "runtime/communicators/creation.hpp"
#include "runtime/communicators/hsplit.hpp"
#include "runtime/communicators/sessions.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/record/recorder.hpp"
#include "runtime/startup/negotiation.hpp"

#include <atomic>

namespace radixrank {
namespace {

std::atomic<const rr_services *> shim;

// A session that comes before MPI_Init has already decided.
const StartupResult &startup_result(MPI_Comm everyone, bool linked, bool in_session) {
    static const StartupResult *const result = [&] {
        const auto *decided =
            new StartupResult(negotiate(Exchange(everyone), {linked, in_session, false}));
        if (decided->job)
            hook_sessions(decided->job, rank_in(everyone));
        return decided;
    }();
    return *result;
}

// The last hooks are the outermost, so the recorder sees the program's calls and none of ours.
void enable_features(const StartupResult &result, MPI_Comm world) {
    Members::use_for_world(result.job);
    hook_collectives(result.features);
    hook_creation(result.features, Rule::parse_all(result.rules));
    if (result.features.record)
        start_recording(world, result.job, result.record_folder, result.order);
}

int start(MPI_Comm everyone, bool linked, MPI_Comm *reordered) {
    try {
        const StartupResult &result = startup_result(everyone, linked, !reordered);
        if (reordered && result.assignment.reorder)
            *reordered = Exchange(everyone).split(0, result.assignment.rank);
        if (reordered && result.job)
            enable_features(result, result.assignment.reorder ? *reordered : everyone);
        return result.assignment.exit_status;
    } catch (const std::exception &error) {
        // Out of memory or a failed MPI call: the other ranks cannot be told, and would wait.
        say(std::string("start-up failed: ") + error.what() + ".");
        RR_MPI(Abort)(everyone, 1);
        return 1;
    }
}

bool may_have_shared_setting() {
    try {
        return has_shared_setting();
    } catch (const std::bad_alloc &) {
        return true;
    }
}

} // namespace
} // namespace radixrank

void *rr_mpi_function(const char *name) { return radixrank::shim.load()->function(name); }

void *rr_mpi_variable(const char *name) { return radixrank::shim.load()->variable(name); }

__attribute__((visibility("default"))) const rr_runtime *
RR_RUNTIME_OPEN(const rr_services *services) {
    using namespace radixrank;
    static constexpr rr_runtime runtime = {.start = start,
                                           .has_shared_setting = may_have_shared_setting,
                                           .hook = find_hook,
                                           .hsplit = hsplit,
                                           .get_hlevel_info = get_hlevel_info,
                                           .get_min_hlevel = get_min_hlevel,
                                           .reorder = reorder};
    shim = services;
    return &runtime;
}
