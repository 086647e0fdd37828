// How the ranks come to one decision. Its collectives are the same on every rank whatever its own
// settings say, and their number does not grow with the job.
#pragma once

#include "core/topology/cpu_set.hpp"
#include "runtime/mpi/members.hpp"
#include "runtime/startup/coordinator.hpp"

namespace radixrank {

struct StartupResult {
    RankAssignment assignment;
    std::shared_ptr<const JobLayout> job = {}; // null if nothing needs one, or after an error
    Features features = {};
    std::string rules = {};
    RecordingPlan recording = {};
    std::shared_ptr<NotedStep> unwatched_run = {}; // on rank 0, if at all
};

class Negotiation {
public:
    explicit Negotiation(const StartMode &mode) noexcept : mode_(mode) {}

    // Collective.
    StartupResult run(const Exchange &everyone);

    // Collective, after a failure that the ranks have agreed on: one of them reports it, and they
    // undo what they can. Returns the exit status with which the job must end, or 0. It needs no
    // memory.
    int give_up(MPI_Comm everyone, const std::exception &failure, rr_settings variables);

private:
    void pin(const std::string &cores, const std::string &launch_cores);
    void restore_binding() const;

    StartMode mode_;
    std::optional<Coordinator> coordinator_;
    std::optional<CpuSet> launch_binding_; // if this process may have left it
};

// Sets the variables that leave this process the GPU that it has been given, if any.
void restrict_to_gpu(const RankAssignment &assignment) noexcept;

} // namespace radixrank
