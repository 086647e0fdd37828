#include "runtime/startup/conversation.hpp"

#include "core/base/bytes.hpp"
#include "core/config/environment.hpp"
#include "core/topology/cpu_set.hpp"

#include <filesystem>

namespace radixrank {
namespace {

// The first rank of each node, who share out PTRAM's search. Rank 0 sets the problems.
class Leaders {
public:
    Leaders(const Exchange &everyone, bool is_leader) {
        own_.comm = everyone.split(is_leader ? 0 : MPI_UNDEFINED, everyone.rank());
    }

    std::vector<int> solve(const NodeProblem &problem) const {
        Exchange(own_.comm).broadcast(problem.record());
        return place_groups(problem, crew());
    }

    // Rank 0 dismisses the others; they serve until it does.
    void finish() const {
        if (own_.comm == MPI_COMM_NULL)
            return;
        const Exchange leaders(own_.comm);
        for (std::string record; !(record = leaders.broadcast("")).empty();)
            place_groups(NodeProblem::from_record(record), crew());
    }

private:
    Crew crew() const {
        return {rank_in(own_.comm), size_of(own_.comm), [this](Choice choice) {
                    check(RR_MPI(Allreduce)(MPI_IN_PLACE, &choice, 1, MPI_DOUBLE_INT, MPI_MINLOC,
                                            own_.comm));
                    return choice;
                }};
    }

    OwnedComm own_;
};

void show_only(const Verdict &verdict) {
    const char *id = verdict.gpu.data();
    setenv(visibility_variable(verdict.vendor), id, 1);
    if (verdict.vendor == Vendor::nvidia)
        setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
    // HIP would apply these to the one GPU that is left.
    for (const char *inner : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"})
        if (verdict.vendor == Vendor::amd && std::getenv(inner))
            setenv(inner, "0", 1);
}

} // namespace

Outcome converse(const Exchange &everyone, const Occasion &occasion) {
    const bool first = everyone.rank() == 0;
    Coordinator coordinator(occasion);

    const auto first_entries = unpack(everyone.broadcast(pack(own_entries())));
    const auto self = Introduction::of_this_process(everyone.rank(), first_entries);
    const auto introductions = everyone.gather(self.record());
    const auto instruction =
        everyone.scatter(first ? coordinator.meet(introductions) : std::vector<Instruction>());
    Selection selection;
    if (instruction.survey) {
        selection = Selection::from_record(everyone.broadcast(coordinator.selection().record()));
        const auto survey = Survey::take(everyone, instruction.node, self.cores, selection);
        coordinator.locate(everyone.gather(survey.record()));
    }

    std::optional<Leaders> leaders;
    decltype(Site::place) place;
    if (instruction.routing)
        place = [&crew = leaders.emplace(everyone, instruction.leads_node)](
                    const NodeProblem &problem) { return crew.solve(problem); };
    const auto verdicts = first ? coordinator.decide(place) : std::vector<Verdict>();
    if (leaders)
        leaders->finish();

    Outcome outcome{everyone.scatter(verdicts), {}, "", "", ""};
    if (outcome.verdict.failed && !selection.order.empty())
        CpuSet::parse(self.cores).bind_this_process();
    if (outcome.verdict.gpu.front() != '\0')
        show_only(outcome.verdict);
    if (outcome.verdict.charted) {
        const Settings &settings = coordinator.settings();
        std::string atlas;
        from_bytes(everyone.broadcast(to_bytes(coordinator.atlas().record(), settings.rules)),
                   atlas, outcome.rules);
        outcome.chart = std::make_shared<Chart>(Atlas::from_record(atlas));
        // The program may change its folder before it ends.
        if (!settings.record.empty())
            outcome.record_folder = std::filesystem::absolute(settings.record).string();
        outcome.order = settings.order_text();
    }
    return outcome;
}

} // namespace radixrank
