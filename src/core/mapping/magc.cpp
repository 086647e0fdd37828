#include "core/mapping/magc.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"

#include <cmath>

namespace radixrank {
namespace {

class Assignment {
public:
    Assignment(const std::vector<Gpu> &gpus, const std::vector<RankCores> &ranks,
               const Graph &traffic)
        : gpus_(gpus), traffic_(traffic),
          scale_(traffic.edge_ends() > 0 ? 1e4 * count_of(ranks) / traffic.weight() : 0) {
        for (const RankCores &rank : ranks)
            for (const Gpu &gpu : gpus)
                remoteness_.push_back(remoteness(rank, gpu));
    }

    // Swaps GPUs between ranks, or moves a rank to one with fewer, while that helps.
    double improve(std::vector<int> &chosen) const {
        std::vector<int> users(gpus_.size());
        for (const int gpu : chosen)
            users[gpu]++;
        const auto move = [&](int rank, int gpu) {
            const double before = cost(chosen, rank);
            users[chosen[rank]]--;
            users[chosen[rank] = gpu]++;
            return cost(chosen, rank) - before;
        };
        for (int pass = 0, changes = 1; pass < 50 && std::exchange(changes, 0) > 0; pass++) {
            for (int rank = 0; rank < count_of(chosen); rank++) {
                for (int other = -count_of(gpus_); other < rank; other++) {
                    const int from = chosen[rank];
                    const int to = other < 0 ? -other - 1 : chosen[other];
                    if (from == to || (other < 0 && users[to] >= users[from]))
                        continue;
                    double change = move(rank, to);
                    change += other < 0 ? 0 : move(other, from);
                    if (change < -1e-6) {
                        changes++;
                        continue;
                    }
                    move(rank, from);
                    if (other >= 0)
                        move(other, to);
                }
            }
        }
        double total = 0;
        for (int rank = 0; rank < count_of(chosen); rank++)
            total += cost(chosen, rank);
        return total;
    }

private:
    double cost(const std::vector<int> &chosen, int rank) const {
        const Gpu &gpu = gpus_[chosen[rank]];
        double total = remoteness_[rank * gpus_.size() + chosen[rank]];
        for (const auto &edge : traffic_.edges(rank)) {
            const int other = chosen[edge.to];
            total += scale_ * edge.weight *
                     (gpu.distances[other] + gpus_[other].distances[chosen[rank]]);
        }
        return total;
    }

    const std::vector<Gpu> &gpus_;
    std::vector<int> remoteness_; // by rank and GPU
    const Graph &traffic_;
    double scale_; // puts the traffic before nearness
};

} // namespace

int remoteness(const RankCores &rank, const Gpu &gpu) {
    int count = gpu.near.empty() || gpu.near.intersects(rank.threads) ? 0 : 1;
    for (std::size_t kind = 0; kind < part_names.size(); kind++) {
        const int of_rank = rank.location.parts[kind];
        const int of_gpu = gpu.location.parts[kind];
        count += of_rank >= 0 && of_gpu >= 0 && of_rank != of_gpu ? 1 : 0;
    }
    return count;
}

std::vector<RankCores> cores_of_ranks(const NodeTopology &machine,
                                      const std::vector<SlotCores> &slot_cores) {
    std::vector<CpuSet> bindings;
    for (const SlotCores &cores_of_slot : slot_cores)
        bindings.push_back(cores_of_slot.threads());
    std::vector<RankCores> ranks;
    for (const Location &location : machine.locate(bindings))
        ranks.push_back({.location = location, .threads = bindings[ranks.size()]});
    return ranks;
}

Map with_cores_for(const Graph &host_traffic, const Layout &layout, const Distances &distances,
                   const Map &map, std::uint64_t seed) {
    const auto starts = layout.node_starts();
    auto ranks = map.ranks_by_slot();
    std::vector<int> scratch(ranks.size(), -1);
    for (int node = 0; node + 1 < count_of(starts); node++) {
        const std::vector<int> members(ranks.begin() + starts[node],
                                       ranks.begin() + starts[node + 1]);
        auto slots = sequence(count_of(members));
        for (int &slot : slots)
            slot += starts[node];
        const Map inside = map_graph(
            host_traffic.induced(members, scratch), layout.restricted_to(slots), distances,
            Map::identity(count_of(members)), {.effort = Effort::low, .seed = seed});
        for (int i = 0; i < inside.size(); i++)
            ranks[slots[i]] = members[inside.ranks_by_slot()[i]];
    }
    return Map(ranks);
}

std::vector<int> assign_gpus(const std::vector<Gpu> &gpus, const std::vector<RankCores> &ranks,
                             const Graph &gpu_traffic) {
    const Assignment assignment(gpus, ranks, gpu_traffic);
    std::vector<int> chosen(ranks.size());
    for (std::size_t rank = 0; rank < ranks.size(); rank++)
        chosen[rank] = static_cast<int>(rank * gpus.size() / ranks.size());
    std::vector<int> best;
    double lowest = HUGE_VAL;
    Random random(1);
    const int starts = gpu_traffic.edge_ends() == 0 ? 1 : std::clamp(256 / count_of(ranks), 1, 16);
    for (int start = 0; start < starts; start++, random.shuffle(chosen)) {
        if (const double cost = assignment.improve(chosen); cost < lowest - 1e-6) {
            lowest = cost;
            best = chosen;
        }
    }
    return best;
}

std::vector<int> gpus_by_rank(const std::vector<GpuNode> &nodes, const Traffic &gpu_traffic) {
    const Graph graph(gpu_traffic);
    std::vector<int> scratch(graph.size(), -1);
    std::vector<int> result(graph.size());
    for (const GpuNode &node : nodes) {
        const auto chosen = assign_gpus(*node.gpus, node.cores, graph.induced(node.ranks, scratch));
        for (std::size_t i = 0; i < chosen.size(); i++)
            result[node.ranks[i]] = chosen[i];
    }
    return result;
}

std::vector<int> gpus_by_rank(const NodeTopology &machine, const std::vector<SlotCores> &slot_cores,
                              const Map &map, Traffic gpu_traffic) {
    const auto cores = cores_of_ranks(machine, slot_cores);
    const auto gpus = machine.gpus();
    std::vector<GpuNode> nodes;
    const auto &ranks = map.ranks_by_slot();
    for (auto first = ranks.begin(); first != ranks.end(); first += count_of(slot_cores))
        nodes.push_back(
            {.gpus = &gpus, .ranks = {first, first + count_of(slot_cores)}, .cores = cores});
    gpu_traffic.ranks = map.size();
    return gpus_by_rank(nodes, gpu_traffic);
}

} // namespace radixrank
