#include "runtime/survey.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/order/order_spec.hpp"
#include "core/topology/node_slots.hpp"

#include <cstring>

namespace radixrank {
namespace {

std::vector<CpuSet> selected(const Machine &machine, const Selection &selection, int ranks) {
    const auto slots = NodeSlots::of(machine, {{}, selection.cores_per_rank, ranks});
    const Order order = OrderSpec::parse_levels(selection.order).resolve(slots.layout.levels());
    std::vector<CpuSet> bindings;
    for (const auto &seat : slots.select(order, ranks))
        bindings.push_back(seat.threads());
    return bindings;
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

Selection Selection::from_record(const std::string &record) {
    const auto fields = unpack(record);
    return {fields.at(0), fields.at(1), std::stoi(fields.at(2))};
}

std::string Selection::record() const {
    return pack({order, source, std::to_string(cores_per_rank)});
}

Survey Survey::take(const Exchange &world, int node, const std::string &cores,
                    const Selection &selection) {
    Survey survey{{}, cores, "", 0};
    // A process that fails still takes part in the collectives.
    const auto attempt = [&](auto step) {
        try {
            step();
        } catch (const Error &error) {
            survey.error = error.what();
            survey.exit_status = error.exit_status();
        }
    };
    MPI_Comm comm = world.split(node, world.rank());
    const Exchange neighbours(comm);
    std::vector<CpuSet> bindings;
    for (const auto &record : neighbours.gather(cores))
        bindings.push_back(CpuSet::parse(record));

    std::vector<Location> locations(bindings.size());
    std::vector<std::string> moves;
    if (neighbours.rank() == 0) {
        attempt([&] {
            const Machine machine = Machine::this_host();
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
    survey.location = neighbours.scatter(locations);
    moves = unpack(neighbours.broadcast(pack(moves)));
    if (!moves.empty()) {
        survey.cores = moves[neighbours.rank()];
        attempt([&] { move_to(survey.cores, selection); });
    }
    RR_MPI(Comm_free)(&comm);
    return survey;
}

Survey Survey::from_record(const std::string &record) {
    const auto fields = unpack(record.substr(sizeof(Location)));
    Survey survey{{}, fields.at(0), fields.at(1), std::stoi(fields.at(2))};
    std::memcpy(&survey.location, record.data(), sizeof(Location));
    return survey;
}

std::string Survey::record() const {
    return std::string(reinterpret_cast<const char *>(&location), sizeof location) +
           pack({cores, error, std::to_string(exit_status)});
}

} // namespace radixrank
