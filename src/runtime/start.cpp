// The runtime's entry point: the conversation between the ranks at MPI_Init. Its collectives are
// the same on every rank whatever its own settings say, and their number does not grow with the
// job.
#include "core/config/environment.hpp"
#include "core/topology/cpu_set.hpp"
#include "runtime/coordinator.hpp"
#include "shim/runtime_abi.h"

namespace {

const rr_services *shim = nullptr;

radixrank::Verdict converse(const radixrank::Exchange &world) {
    using namespace radixrank;
    const bool first = world.rank() == 0;
    Coordinator coordinator;

    const auto first_entries = unpack(world.broadcast(pack(own_entries())));
    const auto self = Introduction::of_this_process(world.rank(), first_entries);
    const auto introductions = world.gather(self.record());
    const auto instruction =
        world.scatter(first ? coordinator.meet(introductions) : std::vector<Instruction>());
    Selection selection;
    if (instruction.survey) {
        selection = Selection::from_record(world.broadcast(coordinator.selection().record()));
        const auto survey = Survey::take(world, instruction.node, self.cores, selection);
        coordinator.locate(world.gather(survey.record()));
    }
    const auto verdict = world.scatter(first ? coordinator.decide() : std::vector<Verdict>());
    if (verdict.failed && !selection.order.empty())
        CpuSet::parse(self.cores).bind_this_process();
    return verdict;
}

} // namespace

void *rr_mpi_function(const char *name) { return shim->function(name); }

void *rr_mpi_variable(const char *name) { return shim->variable(name); }

__attribute__((visibility("default"))) int RR_RUNTIME_START(const rr_services *services,
                                                            MPI_Comm *reordered) {
    shim = services;
    try {
        const radixrank::Exchange world(MPI_COMM_WORLD);
        const auto verdict = converse(world);
        if (verdict.reorder)
            *reordered = world.split(0, verdict.rank);
        return verdict.exit_status;
    } catch (const std::exception &error) {
        // Out of memory or a failed MPI call: the other ranks cannot be told, and would wait.
        radixrank::say(std::string("start-up failed: ") + error.what() + ".");
        RR_MPI(Abort)(MPI_COMM_WORLD, 1);
        return 1;
    }
}
