#include "runtime/startup/node_probe.hpp"

#include "core/base/bytes.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/order/order_spec.hpp"
#include "core/topology/node_slots.hpp"

namespace radixrank {
namespace {

std::vector<CpuSet> selected(const NodeTopology &machine, const Selection &selection, int ranks) {
    const auto slots = NodeSlots::of(
        machine, {.reserved = {}, .cores_per_rank = selection.cores_per_rank, .ranks = ranks});
    const Order order = OrderSpec::parse_levels(selection.order).resolve(slots.layout.levels());
    std::vector<CpuSet> bindings;
    for (const auto &cores_of_slot : slots.select(order, ranks))
        bindings.push_back(cores_of_slot.threads());
    return bindings;
}

std::string value_of(const char *variable) {
    const char *value = std::getenv(variable);
    return value ? value : "";
}

std::string visible_gpus() {
    return join(std::array{Vendor::nvidia, Vendor::amd, Vendor::intel}, " ",
                [](Vendor vendor) { return value_of(visibility_variable(vendor)); });
}

// `views` has each process's visible_gpus().
std::vector<Gpu> gpus_of_job(const NodeTopology &machine, const std::vector<std::string> &views) {
    if (std::count(views.begin(), views.end(), views.front()) != count_of(views))
        throw Error(
            "RADIXRANK_GPU is set, but the launcher has already given the ranks different GPUs.",
            "Unset it, or let each rank see all of the job's GPUs (srun --gpu-bind=none).");
    auto gpus = machine.gpus();
    if (gpus.empty())
        return gpus;
    const std::string step = value_of("SLURM_STEP_GPUS");
    return usable_gpus(gpus, value_of(visibility_variable(gpus.front().vendor)),
                       step.empty() ? value_of("SLURM_JOB_GPUS") : step);
}

void move_to(const std::string &cores, const Selection &selection) {
    if (!CpuSet::parse(cores).bind_this_process())
        throw Error("a rank's cpuset forbids binding it to core " + cores + ".",
                    "Ask for whole nodes (srun --exclusive --cpu-bind=none), or bind through the "
                    "launcher with the list that `radixrank select` prints.",
                    Fault::system)
            .at(selection.source);
}

} // namespace

Selection Selection::deserialize(const std::string &bytes) {
    Selection s;
    from_bytes(bytes, s.order, s.source, s.cores_per_rank, s.gpus);
    return s;
}

std::string Selection::serialize() const { return to_bytes(order, source, cores_per_rank, gpus); }

NodeProbe NodeProbe::take(const Exchange &world, int node, const std::string &cores,
                          const Selection &selection) {
    const OwnedComm on_node = world.split(node, world.rank());
    NodeProbe probe;
    Exchange::together(on_node.comm, [&](const Exchange &neighbours) {
        probe = take_among(neighbours, cores, selection);
    });
    return probe;
}

NodeProbe NodeProbe::take_among(const Exchange &neighbours, const std::string &cores,
                                const Selection &selection) {
    NodeProbe probe;
    probe.cores = cores;
    // A process that fails still takes part in the collectives.
    const auto attempt = [&](auto step) {
        try {
            step();
        } catch (const Error &error) {
            probe.error = error.what();
            probe.exit_status = error.exit_status();
        }
    };

    std::vector<CpuSet> bindings;
    for (const auto &bytes : neighbours.gather(cores))
        bindings.push_back(CpuSet::parse(bytes));

    const auto views =
        selection.gpus ? neighbours.gather(visible_gpus()) : std::vector<std::string>();

    std::vector<Location> locations(bindings.size());
    std::vector<std::string> moves;
    if (neighbours.rank() == 0) {
        attempt([&] {
            const NodeTopology machine = NodeTopology::this_host(selection.gpus);
            if (selection.gpus)
                probe.gpus = gpus_of_job(machine, views);
            if (!selection.order.empty()) {
                bindings = from_source(selection.source, [&] {
                    return selected(machine, selection, neighbours.size());
                });
                for (const auto &binding : bindings)
                    moves.push_back(binding.text());
            }
            locations = machine.locate(bindings);
        });
    }
    probe.location = neighbours.scatter(locations);
    from_bytes(neighbours.broadcast(to_bytes(moves)), moves);
    if (!moves.empty()) {
        probe.cores = moves[neighbours.rank()];
        attempt([&] { move_to(probe.cores, selection); });
    }

    return probe;
}

NodeProbe NodeProbe::deserialize(const std::string &bytes) {
    NodeProbe probe;
    std::string gpus;
    from_bytes(bytes, probe.location, probe.cores, probe.error, probe.exit_status, gpus);
    probe.gpus = deserialize_gpus(gpus);
    return probe;
}

std::string NodeProbe::serialize() const {
    return to_bytes(location, cores, error, exit_status, serialize_gpus(gpus));
}

} // namespace radixrank
