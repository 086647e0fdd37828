#include "runtime/startup/negotiation.hpp"

#include "core/base/bytes.hpp"
#include "core/config/environment.hpp"
#include "core/topology/cpu_set.hpp"

#include <filesystem>

namespace radixrank {
namespace {

// The first rank of each node, who share out PTRAM's search. Rank 0 sets the problems.
class NodeLeaders {
public:
    NodeLeaders(const Exchange &everyone, bool is_leader) {
        own_.comm = everyone.split(is_leader ? 0 : MPI_UNDEFINED, everyone.rank());
    }

    std::vector<int> solve(const NodeProblem &problem) const {
        Exchange(own_.comm).broadcast(problem.serialize());
        return place_groups(problem, workers());
    }

    // The others take part in each search until rank 0 calls this.
    void finish() const {
        if (own_.comm == MPI_COMM_NULL)
            return;
        const Exchange leaders(own_.comm);
        for (std::string bytes; !(bytes = leaders.broadcast("")).empty();)
            place_groups(NodeProblem::deserialize(bytes), workers());
    }

private:
    WorkerGroup workers() const {
        return {.worker = rank_in(own_.comm),
                .size = size_of(own_.comm),
                .agree = [this](Choice choice) {
                    check(RR_MPI(Allreduce)(MPI_IN_PLACE, &choice, 1, MPI_DOUBLE_INT, MPI_MINLOC,
                                            own_.comm));
                    return choice;
                }};
    }

    OwnedComm own_;
};

void restrict_to_gpu(const RankAssignment &assignment) {
    const char *id = assignment.gpu.data();
    setenv(visibility_variable(assignment.vendor), id, 1);
    if (assignment.vendor == Vendor::nvidia)
        setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
    // HIP would apply these to the one GPU that is left.
    for (const char *inner : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"})
        if (assignment.vendor == Vendor::amd && std::getenv(inner))
            setenv(inner, "0", 1);
}

} // namespace

StartupResult negotiate(const Exchange &everyone, const StartMode &mode) {
    const bool first = everyone.rank() == 0;
    Coordinator coordinator(mode);

    std::vector<std::string> first_entries;
    from_bytes(everyone.broadcast(to_bytes(own_entries())), first_entries);
    const auto self = ProcessInfo::of_this_process(everyone.rank(), first_entries);
    const auto infos = everyone.gather(self.serialize());
    const auto instruction = everyone.scatter(first ? coordinator.register_processes(infos)
                                                    : std::vector<Instruction>());
    Selection selection;
    if (instruction.probe) {
        selection = Selection::deserialize(everyone.broadcast(coordinator.selection().serialize()));
        const auto probe = NodeProbe::take(everyone, instruction.node, self.cores, selection);
        coordinator.locate(everyone.gather(probe.serialize()));
    }

    std::optional<NodeLeaders> leaders;
    GroupPlacer place;
    if (instruction.routing)
        place = [&workers = leaders.emplace(everyone, instruction.leads_node)](
                    const NodeProblem &problem) { return workers.solve(problem); };
    const auto assignments = first ? coordinator.decide(place) : std::vector<RankAssignment>();
    if (leaders)
        leaders->finish();

    StartupResult result{.assignment = everyone.scatter(assignments)};
    if (result.assignment.failed && !selection.order.empty())
        CpuSet::parse(self.cores).bind_this_process();
    if (result.assignment.gpu.front() != '\0')
        restrict_to_gpu(result.assignment);
    if (result.assignment.has_layout) {
        const Settings &settings = coordinator.settings();
        std::string layout;
        from_bytes(everyone.broadcast(
                       to_bytes(coordinator.job_layout(), settings.features, settings.rules)),
                   layout, result.features, result.rules);
        result.job = std::make_shared<JobLayout>(layout);
        // The program may change its folder before it ends.
        if (!settings.record.empty())
            result.record_folder = std::filesystem::absolute(settings.record).string();
        result.order = settings.order_text();
    }
    return result;
}

} // namespace radixrank
