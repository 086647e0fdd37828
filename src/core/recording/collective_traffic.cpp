#include "core/recording/collective_traffic.hpp"

#include "core/base/text.hpp"

#include <cmath>
#include <numeric>

namespace radixrank {
namespace {

// A tree for each of many roots would take memory for all pairs. Those calls are taken to be
// shared evenly among all roots, which leaves each member a few peers at fixed offsets.
std::vector<SizeClass> with_roots_averaged(const std::vector<SizeClass> &sizes, int members) {
    constexpr double most_tree_edges = 1 << 13;
    if (sizes.size() <= 32 || static_cast<double>(sizes.size()) * members <= most_tree_edges)
        return sizes;
    const double all_bytes =
        std::accumulate(sizes.begin(), sizes.end(), 0.0,
                        [](double sum, const SizeClass &size) { return sum + size.bytes; });
    std::vector<SizeClass> result;
    std::map<int, SizeClass> by_magnitude;
    for (const auto &size : sizes) {
        if (size.bytes > all_bytes / 16) {
            result.push_back(size);
        } else if (size.calls > 0) {
            SizeClass &sum = by_magnitude[std::ilogb(1 + size.bytes / size.calls)];
            sum = {.root = CollectiveCalls::every_root,
                   .calls = sum.calls + size.calls,
                   .bytes = sum.bytes + size.bytes};
        }
    }
    for (const auto &[magnitude, sum] : by_magnitude)
        result.push_back(sum);
    return result;
}

// A persistent collective takes the algorithms of the non-blocking one.
CollectiveCalls calls_in(const std::string &name, const SizeClass &size, int members) {
    const std::string plain = replaced(name, "_init", "");
    const std::string collective = plain == name ? name : "i" + plain;
    const bool is_alltoall = collective == "alltoall" || collective == "ialltoall";
    return {.collective = collective,
            .root = size.root,
            .count = size.calls,
            .bytes = size.bytes / size.calls / (is_alltoall ? members : 1)};
}

// What passes between each member and its node's leader.
GroupTraffic inside_nodes(const std::vector<NodeAwareCalls> &all, const std::vector<int> &members) {
    GroupTraffic group{.shape = GroupTraffic::Shape::by_node, .members = members};
    for (const auto &[calls, rule] : all) {
        const bool is_block = calls.collective == "gather" || calls.collective == "scatter";
        const bool is_one_way =
            is_block || contains(Words{"bcast", "ibcast", "reduce", "ireduce"}, calls.collective);
        const double passes = is_one_way ? 1 : 2;
        const double buffers = is_block                          ? 1.0 / count_of(members)
                               : calls.collective == "allgather" ? 1
                                                                 : passes;
        group.bytes += calls.count * calls.bytes * buffers;
        group.messages += calls.count * passes;
    }
    return group;
}

std::vector<Flow> merged(std::vector<Flow> flows) {
    Traffic traffic{.flows = std::move(flows)};
    traffic.merge();
    traffic.flows.shrink_to_fit();
    return std::move(traffic.flows);
}

} // namespace

double add_collective_traffic(const Communicator &communicator, const CollectiveUse &use,
                              const std::optional<RecordedJob> &job, TrafficPhase &phase) {
    const CollectiveRules &rules = CollectiveRules::of(job);
    const std::vector<int> &members = communicator.members;
    const int size = count_of(members);
    if (size < 2)
        return 0;
    std::vector<NodeAwareCalls> node_aware;
    CollectiveSteps steps(rules, size, &node_aware);
    for (const SizeClass &size_class : with_roots_averaged(use.sizes, size))
        if (size_class.calls > 0)
            steps.add(calls_in(use.name, size_class, size));

    double bytes = 0;
    if (const Flow &each = steps.all_pairs(); each.messages > 0) {
        phase.groups.push_back({.shape = GroupTraffic::Shape::all_pairs,
                                .members = members,
                                .bytes = each.bytes,
                                .messages = each.messages});
        bytes += each.bytes * size * (size - 1);
    }
    for (const Flow &flow : std::move(steps).flows()) {
        phase.pairs.flows.push_back(
            {members[flow.from], members[flow.to], flow.bytes, flow.messages});
        bytes += flow.bytes;
    }
    if (!node_aware.empty()) {
        GroupTraffic &group = phase.groups.emplace_back(inside_nodes(node_aware, members));
        group.leaders = std::make_shared<LeaderTraffic>(rules, members, std::move(node_aware));
        bytes += group.bytes * (size - 1);
    }
    return bytes;
}

LeaderTraffic::LeaderTraffic(const CollectiveRules &rules, std::vector<int> members,
                             std::vector<NodeAwareCalls> calls)
    : rules_(rules), members_(std::move(members)), calls_(std::move(calls)) {
    const auto is_lighter = [](const NodeAwareCalls &a, const NodeAwareCalls &b) {
        return a.calls.count * a.calls.bytes < b.calls.count * b.calls.bytes;
    };
    root_ = std::max(std::max_element(calls_.begin(), calls_.end(), is_lighter)->calls.root, 0);
}

std::vector<int> LeaderTraffic::leaders(const std::vector<int> &taken,
                                        const std::vector<int> &slots_by_rank,
                                        const std::vector<int> &node_starts) const {
    const auto end_of_node = [&](int slot) {
        return *std::upper_bound(node_starts.begin(), node_starts.end(), slot);
    };
    std::vector<int> leaders;
    std::ptrdiff_t share = 0;
    for (auto first = taken.begin(); first != taken.end();) {
        const auto end = std::lower_bound(first, taken.end(), end_of_node(*first));
        if (needs() == NodeRule::Needs::equal_shares && share != 0 && end - first != share)
            return {};
        share = end - first;
        leaders.push_back(*first);
        first = end;
    }
    if (leaders.size() == 1 || leaders.size() == taken.size())
        return {};
    if (needs() == NodeRule::Needs::consecutive_ranks) {
        std::size_t runs = 1;
        for (std::size_t i = 1; i < members_.size(); i++)
            if (end_of_node(slots_by_rank[members_[i]]) !=
                end_of_node(slots_by_rank[members_[i - 1]]))
                runs++;
        if (runs > leaders.size())
            return {};
    }
    const auto after_root = std::upper_bound(leaders.begin(), leaders.end(), slots_by_rank[root()]);
    std::rotate(leaders.begin(), after_root - 1, leaders.end());
    return leaders;
}

// Only one root's node is followed. Calls with other roots are shared evenly among the nodes.
const std::vector<Flow> &LeaderTraffic::flows_among(int leaders) const {
    constexpr int many = 64; // leaders, whose flows take too much memory to keep for each number
    if (leaders > many && among_.count(leaders) == 0)
        among_.erase(among_.upper_bound(many), among_.end());
    std::vector<Flow> &flows = among_[leaders];
    if (flows.empty()) {
        CollectiveSteps steps(rules_, leaders);
        for (auto [calls, rule] : calls_) {
            calls.root = calls.root == root_ ? 0 : CollectiveCalls::every_root;
            steps.add(calls, rule->steps);
        }
        flows = merged(std::move(steps).flows());
    }
    return flows;
}

const std::vector<Flow> &LeaderTraffic::flat_flows() const {
    if (flat_.empty()) {
        CollectiveSteps steps(rules_, count_of(members_));
        for (const auto &[calls, rule] : calls_)
            steps.add(calls);
        flat_ = merged(std::move(steps).flows());
        for (Flow &flow : flat_)
            flow = {members_[flow.from], members_[flow.to], flow.bytes, flow.messages};
    }
    return flat_;
}

} // namespace radixrank
