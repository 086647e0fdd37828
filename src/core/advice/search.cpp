#include "core/advice/search.hpp"

#include "core/advice/running_model.hpp"
#include "core/base/text.hpp"

#include <cmath>
#include <numeric>

namespace radixrank {
namespace {

// Temperatures, as shares of what a typical swap adds.
constexpr double forgetting_heat = 0.15;
constexpr double polishing_heat = 0.02;
constexpr double last_heat = 0.001;

class MapAnnealer {
public:
    explicit MapAnnealer(const SearchSpace &space)
        : space_(space), resources_(space.resources), model_(space.workload, space.resources),
          running_(space.workload, space.resources, space.quotas), random_(1) {
        list_busy_ranks(space.workload);
    }

    // The work of one swap.
    double swap_work(const Map &map) {
        running_.reset(map, 1);
        const double before = running_.work();
        typical_rise();
        return (running_.work() - before) / trial_swaps;
    }

    // `heat` is the first temperature.
    void run(const Map &start, double heat, double work) {
        constexpr int stages = 32;
        offer(start);
        running_.reset(start, squarings_at(0));
        const double first = heat * typical_rise();
        const double cooling = last_heat / heat;
        for (int stage = 0; stage < stages; stage++) {
            const double done = stage / (stages - 1.0);
            const double temperature = first * std::pow(cooling, done);
            running_.reset(running_.map(), squarings_at(done));
            for (const double end = running_.work() + work / stages; running_.work() < end;) {
                const auto [a, b] = random_pair();
                running_.swap_if_within(a, b, -temperature * std::log(1 - random_.fraction()));
            }
            offer(running_.map());
        }
    }

    Map best() const { return Map(best_); }

private:
    static constexpr int trial_swaps = 256;

    // A low norm lets every link guide the early search. A high one then finds the busiest.
    static int squarings_at(double done) { return 2 + static_cast<int>(2.9 * done); }

    // Each rank stands in the list about as often as its share of the bytes.
    void list_busy_ranks(const Workload &workload) {
        std::vector<double> bytes(workload.ranks());
        for (const auto &phase : workload.phases)
            add_bytes_by_rank(phase, bytes);
        std::partial_sum(bytes.begin(), bytes.end(), bytes.begin());
        for (int i = 0; i < count_of(bytes); i++) {
            const double share = (i + 0.5) / count_of(bytes);
            busy_ranks_.push_back(static_cast<int>(
                std::lower_bound(bytes.begin(), bytes.end(), share * bytes.back()) -
                bytes.begin()));
        }
    }

    // Half of the time the first is drawn by its bytes. A pair that may not swap is made void.
    std::pair<int, int> random_pair() {
        const int size = running_.size();
        const std::uint64_t bits = random_.bits();
        const int drawn = random_.below(size);
        const int a = (bits & 1) != 0 ? busy_ranks_[drawn] : drawn;
        // The other is anywhere (2 in 8), on a peer's node (3), beside a peer (2), or on its own
        // node (1).
        const int way = static_cast<int>(bits >> 1 & 7);
        const int level = way < 2                ? -1
                          : way == 5 || way == 6 ? resources_.deepest_level()
                                                 : resources_.node_level();
        const int near = way == 7 ? a : running_.random_peer(a, random_);
        const int member = resources_.member(running_.slot_of(near), level);
        const int b = running_.rank_in_slot(resources_.first_slot(member) +
                                            random_.below(resources_.slots_in(member)));
        return {a, space_.may_swap(a, b) ? b : a};
    }

    double typical_rise() {
        double sum = 0;
        int changes = 0;
        for (int trial = 0; trial < trial_swaps; trial++) {
            const auto [a, b] = random_pair();
            if (const double rise = std::abs(running_.rise_for(a, b));
                rise > 1e-9 * running_.seconds()) {
                sum += rise;
                changes++;
            }
        }
        return sum / std::max(changes, 1);
    }

    void offer(const Map &map) {
        if (const double seconds = model_.predict(map).seconds;
            best_.empty() || seconds < lowest_ * (1 - 1e-9)) {
            lowest_ = seconds;
            best_ = map.ranks_by_slot();
        }
    }

    const SearchSpace &space_;
    const Resources &resources_;
    Model model_;
    RunningModel running_;
    Random random_;
    std::vector<int> busy_ranks_;
    std::vector<int> best_;
    double lowest_ = 0;
};

// Each member's computing time, less what it would have if all ranks computed alike.
std::vector<double> surplus_by_member(const Resources &resources,
                                      const std::vector<double> &computing_seconds,
                                      const Map &map) {
    const double mean =
        std::accumulate(computing_seconds.begin(), computing_seconds.end(), 0.0) / map.size();
    std::vector<double> surplus(resources.member_count());
    for (int slot = 0; slot < map.size(); slot++)
        for (int level = 0; level <= resources.memory_level(); level++)
            surplus[resources.member(slot, level)] +=
                computing_seconds[map.ranks_by_slot()[slot]] - mean;
    return surplus;
}

} // namespace

Map search_map(const SearchSpace &space, const std::vector<Map> &starts, double work) {
    constexpr double fewest_swaps_a_rank = 20;

    const int size = space.workload.ranks();
    const double least_sweep_work = 20 * Model(space.workload, space.resources).work();
    if (!RunningModel::suits(space.workload, space.resources) ||
        work < fewest_swaps_a_rank * least_sweep_work)
        return starts.front();
    MapAnnealer annealer(space);
    const double sweep_work = std::max(annealer.swap_work(starts.front()), 8.0) * size;
    if (work < fewest_swaps_a_rank * sweep_work)
        return starts.front();

    // A small job gets many runs, and every second one is hot enough to forget its start.
    const double run_work =
        std::min(work / count_of(starts), std::min(size * 16.0, 1000.0) * sweep_work);
    const int runs = static_cast<int>(std::min(work / run_work + 0.01, 16.0));
    for (int run = 0; run < runs; run++) {
        if (run < count_of(starts))
            annealer.run(starts[run], polishing_heat, run_work);
        else if ((run - count_of(starts)) % 2 == 0)
            annealer.run(starts.front(), forgetting_heat, run_work);
        else
            annealer.run(annealer.best(), polishing_heat, run_work);
    }
    return annealer.best();
}

Map with_computing_evened(const SearchSpace &space, const std::vector<double> &computing_seconds,
                          const Map &start, double allowed, double work) {
    const Resources &resources = space.resources;
    if (!RunningModel::suits(space.workload, resources))
        return start;
    RunningModel running(space.workload, resources, space.quotas);
    running.reset(start, 5);
    std::vector<double> surplus = surplus_by_member(resources, computing_seconds, start);
    const double first_seconds = running.seconds();
    const auto [least, most] =
        std::minmax_element(computing_seconds.begin(), computing_seconds.end());
    const double least_worth_moving = (*most - *least) / 8;

    // The allowance is handed out in steps, so that the cheapest swaps come first.
    constexpr int steps = 16;
    const auto tries = static_cast<int>(std::min(200.0 * start.size(), work / 100) / steps);
    Random random(1);
    for (int attempt = 0; attempt < tries * steps && running.work() < work; attempt++) {
        const int a = random.below(start.size());
        const int b = random.below(start.size());
        const double moved = computing_seconds[a] - computing_seconds[b];
        if (!space.may_swap(a, b) || moved < least_worth_moving)
            continue;
        const int from = running.slot_of(a);
        const int to = running.slot_of(b);
        const int parting = resources.level_between(from, to);
        double gain = 0; // in the sum of the squares
        for (int level = parting; level <= resources.memory_level(); level++)
            gain += surplus[resources.member(from, level)] - surplus[resources.member(to, level)] -
                    moved;
        const int step = attempt / tries;
        const double ceiling = first_seconds + allowed * (step + 1) / steps;
        if (gain <= least_worth_moving ||
            !running.swap_if_within(a, b, ceiling - running.seconds()))
            continue;
        for (int level = parting; level <= resources.memory_level(); level++) {
            surplus[resources.member(from, level)] -= moved;
            surplus[resources.member(to, level)] += moved;
        }
    }
    return running.map();
}

} // namespace radixrank
