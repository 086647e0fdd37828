#include "runtime/startup/node_probe.hpp"

#include "core/base/bytes.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/order/order_spec.hpp"
#include "core/topology/job_cpus.hpp"
#include "core/topology/node_slots.hpp"
#include "core/topology/openmp.hpp"
#include "core/topology/pinning.hpp"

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

std::string visible_gpus() {
    return join(gpu_variables_of_this_process(), " ",
                [](const auto &entry) { return entry.first + "=" + entry.second; });
}

// `views` has each process's visible_gpus().
std::vector<Gpu> gpus_to_share(const NodeTopology &machine, const std::vector<std::string> &views) {
    if (std::count(views.begin(), views.end(), views.front()) != count_of(views))
        throw Error(
            "RADIXRANK_GPU is set, but the launcher has already given the ranks different GPUs.",
            "Unset it, or let each rank see all of the job's GPUs (srun --gpu-bind=none).");
    return gpus_to_share_out(machine.gpu_inventory(), gpu_variables_of_this_process());
}

// An OpenMP runtime may have narrowed the main thread's mask to the first of its places.
CpuSet mask_at_launch() {
    CpuSet mask = CpuSet::of_this_process();
    return mask |= openmp_places(AskRuntime::if_started_on_loading);
}

// Empty unless the program's threads are going to leave the selected cores, or some of them unused.
std::string openmp_warning(const NodeProbe &probe, const Selection &selection) {
    const CpuSet places = openmp_places(AskRuntime::always);
    if (places.empty() || places == CpuSet::parse(probe.cores))
        return "";
    return selection.source + " cannot hold: a rank was moved to cores " + probe.cores +
           ", but OpenMP had already chosen " + places.text() +
           " for its threads.\nPut `radixrank bind --` in front of the program, which selects "
           "before OpenMP starts. "
           "Or set OMP_PROC_BIND=false.";
}

// `masks` is where the ranks were before a selection moved them.
FaultyRanks faults_of(const NodeTopology &machine, const std::vector<CpuSet> &bindings,
                      const CpuSet &masks, const Selection &selection) {
    try {
        return faulty_ranks(machine, bindings, cpus_of_job(machine, masks, current_environment()),
                            selection.gpus || !visible_gpus().empty());
    } catch (const Error &) {
        return {}; // a launcher's variable that we cannot read must not cost the recording
    }
}

// Serialized, by process.
std::vector<std::string> room_for(const std::vector<PinnedProcess> &processes,
                                  const NodeTopology &machine) {
    PinningRoom room{.trade_groups = sequence(count_of(processes))};
    try {
        room = PinningRoom::on(machine, processes, current_environment());
    } catch (const Error &) {
        room.spread.clear(); // as for a variable of the GPUs' that we cannot read
    }
    const std::vector<Location> locations = machine.locate(room.spread);
    std::vector<std::string> parts;
    for (std::size_t process = 0; process < processes.size(); process++)
        parts.push_back(room.spread.empty()
                            ? to_bytes(std::string(), Location(), room.trade_groups[process])
                            : to_bytes(room.spread[process].text(), locations[process],
                                       room.trade_groups[process]));
    return parts;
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
    from_bytes(bytes, s.order, s.source, s.cores_per_rank, s.gpus, s.judges_bindings, s.seeks_room);
    return s;
}

std::string Selection::serialize() const {
    return to_bytes(order, source, cores_per_rank, gpus, judges_bindings, seeks_room);
}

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

    CpuSet masks;
    if (!selection.order.empty())
        for (const auto &mask : neighbours.gather(mask_at_launch().text()))
            masks |= CpuSet::parse(mask);

    std::vector<PinnedProcess> to_pin;
    if (selection.seeks_room)
        for (const auto &bytes : neighbours.gather(PinnedProcess::this_process().serialize()))
            to_pin.push_back(PinnedProcess::deserialize(bytes));

    std::vector<Location> locations(bindings.size());
    std::vector<std::string> room;
    std::vector<std::string> moves;
    if (neighbours.rank() == 0) {
        attempt([&] {
            const NodeTopology machine =
                NodeTopology::this_host(selection.gpus || std::any_of(to_pin.begin(), to_pin.end(),
                                                                      [](const auto &process) {
                                                                          return process.gpus > 0;
                                                                      }));
            if (selection.gpus)
                probe.gpus = gpus_to_share(machine, views);
            if (!selection.order.empty()) {
                bindings = from_source(selection.source, [&] {
                    return selected(
                        machine.limited_to(cpus_of_job(machine, masks, current_environment())),
                        selection, neighbours.size());
                });
                for (const auto &binding : bindings)
                    moves.push_back(binding.text());
            }
            locations = machine.locate(bindings);
            if (selection.judges_bindings)
                probe.faults = faults_of(machine, bindings, masks, selection);
            if (selection.seeks_room)
                room = room_for(to_pin, machine);
        });
    }
    probe.location = neighbours.scatter(locations);
    from_bytes(neighbours.broadcast(to_bytes(moves, room)), moves, room);
    if (!room.empty())
        from_bytes(room[neighbours.rank()], probe.room.spread_cores, probe.room.spread_location,
                   probe.room.trade_group);
    if (!moves.empty()) {
        probe.cores = moves[neighbours.rank()];
        attempt([&] {
            move_to(probe.cores, selection);
            probe.warning = openmp_warning(probe, selection);
        });
    }

    return probe;
}

NodeProbe NodeProbe::deserialize(const std::string &bytes) {
    NodeProbe probe;
    std::string gpus;
    from_bytes(bytes, probe.location, probe.cores, probe.error, probe.exit_status, probe.warning,
               gpus, probe.faults, probe.room.spread_cores, probe.room.spread_location,
               probe.room.trade_group);
    probe.gpus = deserialize_gpus(gpus);
    return probe;
}

std::string NodeProbe::serialize() const {
    return to_bytes(location, cores, error, exit_status, warning, serialize_gpus(gpus), faults,
                    room.spread_cores, room.spread_location, room.trade_group);
}

} // namespace radixrank
