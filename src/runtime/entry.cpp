// What the runtime exports, and what start-up leads to.
#include "abi/abis.h"
#include "abi/runtime_interface.h"
#include "core/config/environment.hpp"
#include "runtime/collectives/selection.hpp"
#include "runtime/communicators/creation.hpp"
#include "runtime/communicators/hsplit.hpp"
#include "runtime/communicators/interface.hpp"
#include "runtime/communicators/interleaved_groups.hpp"
#include "runtime/communicators/sessions.hpp"
#include "runtime/communicators/topologies.hpp"
#include "runtime/mpi/attribute.hpp"
#include "runtime/mpi/private_comms.hpp"
#include "runtime/record/file_watch.hpp"
#include "runtime/record/recorder.hpp"
#include "runtime/record/run_watch.hpp"
#include "runtime/startup/negotiation.hpp"

#include <atomic>

namespace radixrank {
namespace {

std::atomic<const rr_services *> shim;

// A session that comes before MPI_Init has already decided, or given up.
const StartupResult *decision = nullptr; // kept to the end
bool has_given_up = false;

// The last hooks are the outermost, so the recorder sees the program's calls and none of ours.
void hook_features(const StartupResult &result, MPI_Comm world, int launcher_rank, bool linked) {
    const Features &features = result.features;
    hook_collectives(features);
    hook_topologies(features);
    if (features.hsplit)
        hook_hardware_splits();
    if (linked || features.any() || !result.rules.empty())
        hook_creation(world, Rule::parse_all(result.rules),
                      features.record ? record_creation : nullptr);
    if (features.record)
        start_recording(world, launcher_rank, result.job, result.recording);
}

// Hooks stay in place after this, and pass calls straight on.
void finish_features() {
    if (!private_comms)
        return;
    if (decision->features.record)
        finish_recording(private_comms->job());
    delete std::exchange(private_comms, nullptr);
}

// What start-up makes. The program gets it only once every rank has its own.
struct Preparation {
    void run(const Exchange &everyone, Negotiation &negotiation, bool linked, bool in_session) {
        if (!decision) {
            fresh_decision = std::make_unique<StartupResult>(negotiation.run(everyone));
            if (fresh_decision->job)
                hook_sessions(fresh_decision->job, everyone.rank());
        }
        if (in_session)
            return;
        const StartupResult &result = decision ? *decision : *fresh_decision;
        if (result.assignment.reorder) {
            reordered = everyone.split(0, result.assignment.rank);
            hook_interleaved_groups();
        }
        if (result.features.record || result.features.any_collective()) {
            comms = PrivateComms::create(everyone, result.features.any_collective());
            at_finalize(finish_features);
        }
        if (result.job)
            hook_features(result, reordered ? reordered.comm : everyone.comm(), everyone.rank(),
                          linked);
    }

    std::unique_ptr<StartupResult> fresh_decision;
    OwnedComm reordered;
    std::unique_ptr<PrivateComms> comms;
};

int start(MPI_Comm everyone, rr_job_facts facts, MPI_Comm *reordered) {
    if (has_given_up)
        return 0;
    const bool in_session = !reordered;
    Negotiation negotiation({.linked = facts.linked,
                             .in_session = in_session,
                             .layout_only = false,
                             .switched_off = facts.switched_off,
                             .has_session = facts.has_session,
                             .open_files = facts.open_files});
    Preparation made;
    int exit_status = 0;
    has_given_up = !contained(
        [&] {
            Exchange::together(everyone, [&](const Exchange &all) {
                made.run(all, negotiation, facts.linked, in_session);
            });
        },
        [&](const std::exception &failure) {
            remove_all_hooks();
            exit_status = negotiation.give_up(everyone, failure, *shim.load()->variables);
        });
    if (has_given_up)
        return exit_status;
    if (made.fresh_decision) {
        decision = made.fresh_decision.release();
        restrict_to_gpu(decision->assignment);
        if (decision->unwatched_run)
            start_timing(*decision->unwatched_run);
    }
    if (reordered) {
        *reordered = made.reordered.release();
        private_comms = made.comms.release();
        if (decision->job)
            Members::use_for_world(decision->job);
        if (decision->features.record)
            start_watching_run();
    }
    return decision->assignment.exit_status;
}

void program_begins() {
    if (private_comms && decision->features.record)
        start_recording_clocks();
}

bool may_have_shared_setting() {
    bool has_one = true;
    contained([&] { has_one = has_shared_setting(); }, [](const std::exception &) {});
    return has_one;
}

bool cannot_serve_ends_job() {
    Settings settings;
    contained([&] { settings.load(Environment(own_entries()).values, ReadSite::if_needed); },
              [](const std::exception &) {});
    return settings.ends_job(RR_CANNOT_SERVE);
}

template <class Parameter, class Argument>
Parameter as(Argument argument) {
    return (Parameter)argument; // a handle is an int or a pointer
}

// Gives a function the parameters that the shim passes, which knows no types of MPI.
template <auto function>
struct ForShim;

template <class... Parameters, int (*function)(Parameters...)>
struct ForShim<function> {
    template <class... Arguments>
    static int call(Arguments... arguments) {
        return function(as<Parameters>(arguments)...);
    }
};

} // namespace
} // namespace radixrank

#if RR_HAS_LARGE_COUNTS
extern "C" __attribute__((visibility("default"))) const bool RR_LARGE_COUNTS_MARK = true;
#endif

void *rr_mpi_function(const char *name) { return radixrank::shim.load()->function(name); }

void *rr_mpi_variable(const char *name) { return radixrank::shim.load()->variable(name); }

__attribute__((visibility("default"))) const rr_runtime *
RR_RUNTIME_OPEN(const rr_services *services) {
    using namespace radixrank;
    static constexpr rr_runtime runtime = {.start = ForShim<start>::call,
                                           .program_begins = program_begins,
                                           .cannot_serve_ends_job = cannot_serve_ends_job,
                                           .has_shared_setting = may_have_shared_setting,
                                           .hook = find_hook,
                                           .hsplit = ForShim<hsplit>::call,
                                           .get_hlevel_info = ForShim<get_hlevel_info>::call,
                                           .get_min_hlevel = ForShim<get_min_hlevel>::call,
                                           .reorder = ForShim<reorder>::call};
    shim = services;
    intercept_function = services->intercept;
    handler_calls = *services->handler_calls;
    // The first throw in a thread allocates its state, and ends the process if it cannot.
    static_cast<void>(std::current_exception());
    return &runtime;
}
