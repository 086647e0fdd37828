#include "runtime/startup/negotiation.hpp"

#include "core/base/bytes.hpp"
#include "core/config/environment.hpp"
#include "core/learn/surroundings.hpp"
#include "core/topology/gpu_drivers.hpp"
#include "core/topology/inspection.hpp"

namespace radixrank {
namespace {

WorkerGroup workers_of(const Exchange &leaders) {
    return {.worker = leaders.rank(), .size = leaders.size(), .agree = [&leaders](Choice choice) {
                leaders.checkpoint();
                check(RR_MPI(Allreduce)(MPI_IN_PLACE, &choice, 1, MPI_DOUBLE_INT, MPI_MINLOC,
                                        leaders.comm()));
                return choice;
            }};
}

// The first rank of each node takes a share of PTRAM's search. Rank 0 sets the problems, and an
// empty one ends the others' part.
std::vector<RankAssignment> decide_with_leaders(const Exchange &everyone, bool is_leader,
                                                Coordinator &coordinator) {
    const OwnedComm own = everyone.split(is_leader ? 0 : MPI_UNDEFINED, everyone.rank());
    std::vector<RankAssignment> assignments;
    if (own)
        Exchange::together(own.comm, [&](const Exchange &leaders) {
            if (leaders.rank() == 0)
                assignments = coordinator.decide([&](const NodeProblem &problem) {
                    leaders.broadcast(problem.serialize());
                    return place_groups(problem, workers_of(leaders));
                });
            for (std::string bytes; !(bytes = leaders.broadcast("")).empty();)
                place_groups(NodeProblem::deserialize(bytes), workers_of(leaders));
        });
    return assignments;
}

// How many GPUs this rank may choose from, and the tie that it starts with, if any. Collective.
std::string ties_at_start(const Exchange &everyone, std::uint64_t open_files, bool gets_one_gpu) {
    const Surroundings own = Surroundings::of_this_process(open_files);
    const Surroundings first = Surroundings::deserialize(everyone.broadcast(own.serialize()));
    return to_bytes(gets_one_gpu ? 1 : std::max(gpus_to_choose_from(), 1),
                    everyone.rank() == 0 ? std::string() : own.difference_from(first));
}

} // namespace

void restrict_to_gpu(const RankAssignment &assignment) noexcept {
    if (assignment.gpu.front() != '\0')
        restrict_process_to_gpus(assignment.vendor, assignment.gpu.data());
}

StartupResult Negotiation::run(const Exchange &everyone) {
    const bool first = everyone.rank() == 0;
    Coordinator &coordinator = coordinator_.emplace(mode_);
    if (first)
        coordinator.load_settings();

    std::vector<std::string> first_entries;
    from_bytes(everyone.broadcast(to_bytes(own_entries())), first_entries);
    auto self = ProcessInfo::of_this_process(everyone.rank(), first_entries);
    self.has_session = mode_.has_session;
    const auto infos = everyone.gather(self.serialize());
    const auto instruction = everyone.scatter(first ? coordinator.register_processes(infos)
                                                    : std::vector<Instruction>());
    if (instruction.find_ties)
        coordinator.note_ties(
            everyone.gather(ties_at_start(everyone, mode_.open_files, instruction.gets_one_gpu)));
    if (instruction.probe) {
        const auto selection =
            Selection::deserialize(everyone.broadcast(coordinator.selection().serialize()));
        if (!selection.order.empty())
            launch_binding_ = CpuSet::parse(self.cores);
        const auto probe = NodeProbe::take(everyone, instruction.node, self.cores, selection);
        coordinator.locate(everyone.gather(probe.serialize()));
    }

    std::vector<RankAssignment> assignments;
    if (instruction.routing)
        assignments = decide_with_leaders(everyone, instruction.leads_node, coordinator);
    else if (first)
        assignments = coordinator.decide({});

    StartupResult result{.assignment = everyone.scatter(assignments)};
    result.unwatched_run = coordinator.unwatched_run();
    if (result.assignment.has_pins)
        pin(everyone.scatter_texts(coordinator.pins()), self.cores);
    if (result.assignment.failed)
        restore_binding();
    else if (instruction.inspect) {
        const auto parts = everyone.gather(inspect_this_process(result.assignment.rank, self.host,
                                                                result.assignment.gpu.data(),
                                                                instruction.leads_node));
        if (first)
            coordinator.write_inspection(parts);
    }
    if (result.assignment.has_layout) {
        const Settings &settings = coordinator.settings();
        std::string layout;
        RecordingPlan &plan = result.recording = coordinator.recording_plan();
        SnapshotPlan &snapshots = plan.snapshots;
        from_bytes(everyone.broadcast(to_bytes(
                       coordinator.job_layout(), settings.features, settings.rules, plan.run_path,
                       snapshots.folder, snapshots.name, snapshots.first_seconds, snapshots.nodes)),
                   layout, result.features, result.rules, plan.run_path, snapshots.folder,
                   snapshots.name, snapshots.first_seconds, snapshots.nodes);
        snapshots.node = instruction.node;
        snapshots.node_size = instruction.node_size;
        snapshots.leads_node = instruction.leads_node;
        result.job = std::make_shared<JobLayout>(layout);
    }
    return result;
}

// A process that the system will not move stays where it is, which harms nothing.
void Negotiation::pin(const std::string &cores, const std::string &launch_cores) {
    if (cores.empty())
        return;
    launch_binding_ = CpuSet::parse(launch_cores);
    if (!CpuSet::parse(cores).bind_this_process())
        restore_binding();
}

void Negotiation::restore_binding() const {
    if (launch_binding_)
        launch_binding_->bind_this_process();
}

int Negotiation::give_up(MPI_Comm everyone, const std::exception &failure, rr_settings variables) {
    const bool first = rank_in(everyone) == 0;
    // Memory may have run out before the settings were read.
    const bool has_settings = coordinator_ && !coordinator_->settings().values.empty();
    const bool may_go_on = has_settings
                               ? !coordinator_->ends_job(RR_CANNOT_SERVE)
                               : mode_.switched_off || !rr_ends_job(variables, RR_CANNOT_SERVE);
    const bool goes_on = greatest_in(everyone, first && may_go_on) != 0;
    if (is_ours_to_report(failure))
        say({"start-up failed: ", cause_of(failure),
             goes_on
                 ? "\nThe job goes on in the launcher's order."
                 : "\nWith RADIXRANK_ON_ERROR=warn, the job would go on in the launcher's order."});
    restore_binding();
    if (first && coordinator_) {
        coordinator_->withdraw_report(
            is_ours_to_report(failure) ? cause_of(failure) : "start-up failed on another rank.");
        coordinator_->withdraw_run();
    }
    RR_MPI(Barrier)(everyone); // No rank may end the job before the message is out.
    return goes_on ? 0 : static_cast<int>(Fault::system);
}

} // namespace radixrank
