// The runtime's one exported function, and what start-up leads to.
#include "abi/runtime_interface.h"
#include "core/base/error.hpp"
#include "runtime/collectives/dispatch.hpp"
#include "runtime/communicators/creation.hpp"
#include "runtime/communicators/hsplit.hpp"
#include "runtime/communicators/sessions.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/record/recorder.hpp"
#include "runtime/startup/conversation.hpp"

#include <atomic>

namespace radixrank {
namespace {

std::atomic<const rr_services *> shim;

// A session that comes before MPI_Init has already decided.
const Outcome &outcome_for(MPI_Comm everyone, bool linked, bool in_session) {
    static const Outcome *const outcome = [&] {
        const auto *decided =
            new Outcome(converse(Exchange(everyone), {linked, in_session, false}));
        if (decided->chart)
            hook_sessions(decided->chart, rank_in(everyone));
        return decided;
    }();
    return *outcome;
}

// The last hooks are the outermost, so the recorder sees the program's calls and none of ours.
void enable_features(const Outcome &outcome, MPI_Comm world) {
    Members::use_for_world(outcome.chart);
    hook_collectives(outcome.verdict.features);
    hook_creation(outcome.verdict.features, Rule::parse_all(outcome.rules));
    if (outcome.verdict.features.record)
        start_recording(world, outcome.chart, outcome.record_folder, outcome.order);
}

int start(MPI_Comm everyone, bool linked, MPI_Comm *reordered) {
    try {
        const Outcome &outcome = outcome_for(everyone, linked, !reordered);
        if (reordered && outcome.verdict.reorder)
            *reordered = Exchange(everyone).split(0, outcome.verdict.rank);
        if (reordered && outcome.chart)
            enable_features(outcome, outcome.verdict.reorder ? *reordered : everyone);
        return outcome.verdict.exit_status;
    } catch (const std::exception &error) {
        // Out of memory or a failed MPI call: the other ranks cannot be told, and would wait.
        say(std::string("start-up failed: ") + error.what() + ".");
        RR_MPI(Abort)(everyone, 1);
        return 1;
    }
}

} // namespace
} // namespace radixrank

void *rr_mpi_function(const char *name) { return radixrank::shim.load()->function(name); }

void *rr_mpi_variable(const char *name) { return radixrank::shim.load()->variable(name); }

__attribute__((visibility("default"))) const rr_runtime *
RR_RUNTIME_OPEN(const rr_services *services) {
    using namespace radixrank;
    static constexpr rr_runtime runtime = {start,           find_hook,      hsplit,
                                           get_hlevel_info, get_min_hlevel, reorder};
    shim = services;
    return &runtime;
}
