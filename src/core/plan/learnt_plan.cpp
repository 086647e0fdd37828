#include "core/plan/learnt_plan.hpp"

#include "core/order/map_file.hpp"

namespace radixrank {
namespace {

void spread_processes(const std::vector<RoomOfProcess> &room, Job &job) {
    for (std::size_t process = 0; process < room.size(); process++) {
        if (!room[process].spread_cores.empty()) {
            job.cores[process] = room[process].spread_cores;
            job.positions[process].location = room[process].spread_location;
        }
    }
}

// By process, the launcher rank of the first one in its group.
std::vector<int> trade_groups(const Job &job, const std::vector<RoomOfProcess> &room) {
    std::vector<std::vector<int>> on_node(job.hosts.size());
    std::vector<int> groups;
    for (int process = 0; process < count_of(room); process++) {
        std::vector<int> &neighbours = on_node[job.positions[process].node];
        neighbours.push_back(process);
        groups.push_back(neighbours[room[process].trade_group]);
    }
    return groups;
}

// Places differ only on a node that has parts, such as sockets.
std::optional<AdviceQuestion> question_within_nodes(const Settings &settings, Job job,
                                                    const std::vector<RoomOfProcess> &room) {
    const std::vector<int> groups = trade_groups(job, room);
    const Move move = settings.limit.move;
    if (move == Move::none || move == Move::ranks || groups == sequence(count_of(groups)))
        return std::nullopt;
    spread_processes(room, job);
    const Placement spread = without_switches(Machine::of(settings, job).launch());
    if (spread.layout.depth() - node_level(spread.layout.levels()) < 3)
        return std::nullopt;
    const MappingTarget target{.launch = spread};
    const AdviceOptions options{.costs = advice_options(settings, spread.layout).costs,
                                .kinds = groups};
    return AdviceQuestion{.target = target, .options = options};
}

} // namespace

StartingRun starting_run(const Settings &settings, const Placement &launch, const Job &job,
                         const std::vector<RoomOfProcess> &room) {
    const auto has_room = [](const RoomOfProcess &own) { return !own.spread_cores.empty(); };
    const MappingTarget target{.launch = launch};
    const AdviceQuestion for_ranks{.target = target,
                                   .options = advice_options(settings, launch.layout, job)};
    return {.identity = job.identity,
            .limit = settings.limit,
            .for_ranks = for_ranks,
            .nodes = count_of(job.hosts),
            .can_spread = std::any_of(room.begin(), room.end(), has_room),
            .within_nodes = question_within_nodes(settings, job, room)};
}

void apply_learnt(const LearntPlacement &placement, const StartingRun &run,
                  const std::vector<RoomOfProcess> &room, Job &job) {
    if (pins(placement.treatment))
        spread_processes(room, job);
    if (!placement.advised)
        return;
    const Map &map = placement.advised->map;
    if (renumbers(placement.treatment)) {
        job.learnt.ranks_by_process = run.for_ranks.target.launch.ranks_under(map);
    } else if (run.within_nodes) {
        // A process keeps its rank, and goes to the cores where the map wants that rank.
        const Placement &spread = run.within_nodes->target.launch;
        const auto wanted =
            spread.ranks_under(spread.within_kinds(map, run.within_nodes->options.kinds));
        const auto cores = job.cores;
        const auto positions = job.positions;
        for (std::size_t owner = 0; owner < wanted.size(); owner++) {
            job.cores[wanted[owner]] = cores[owner];
            job.positions[wanted[owner]] = positions[owner];
        }
    }
}

} // namespace radixrank
