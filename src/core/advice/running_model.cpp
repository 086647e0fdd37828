#include "core/advice/running_model.hpp"

#include "core/base/permutation.hpp"
#include "core/base/text.hpp"

#include <cmath>

namespace radixrank {

bool RunningModel::suits(const Workload &workload, const Resources &resources) {
    double tables = 0;
    for (const auto &phase : workload.phases)
        tables += count_of(phase.groups) + 12;
    return tables * resources.member_count() <= 2e7;
}

RunningModel::RunningModel(const Workload &workload, const Resources &resources,
                           const std::vector<Quota> &quotas)
    : workload_(workload), resources_(resources), quotas_(quotas), peers_(workload.ranks()),
      groups_of_(workload.ranks()), rooted_at_(workload.ranks()),
      changes_(workload.phases.size() * resources.count()), is_changed_(changes_.size()) {
    for (int phase = 0; phase < count_of(workload.phases); phase++) {
        const double share = 1.0 / senders_in(workload.phases[phase]);
        add_peers(workload.phases[phase].pairs.flows, phase, -1, share);
        for (const auto &group : workload.phases[phase].groups)
            add_group(group, phase, share);
    }
}

// No swap changes which slots a group of all ranks has.
void RunningModel::add_group(const GroupTraffic &traffic, int phase, double share) {
    const LeaderTraffic *leaders = traffic.leaders.get();
    const bool has_all = count_of(traffic.members) == workload_.ranks();
    if (leaders) {
        const std::vector<int> all = sequence(has_all ? workload_.ranks() : 0);
        if (leaders->needs() == NodeRule::Needs::consecutive_ranks ||
            (has_all && leaders->leaders(all, all, resources_.node_starts()).empty())) {
            add_peers(leaders->flat_flows(), phase, -1, share);
            return;
        }
        if (!has_all)
            add_peers(leaders->flat_flows(), phase, count_of(groups_), share);
        rooted_at_[leaders->root()].push_back(count_of(groups_));
    }
    if (!has_all)
        for (const int rank : traffic.members)
            groups_of_[rank].push_back(count_of(groups_));
    groups_.push_back({.traffic = &traffic, .phase = phase, .share = share});
}

// Both directions of a pair make one entry at each end.
void RunningModel::add_peers(std::vector<Flow> flows, int phase, int group, double share) {
    const auto pair_of = [](const Flow &flow) {
        return std::pair(std::min(flow.from, flow.to), std::max(flow.from, flow.to));
    };
    std::sort(flows.begin(), flows.end(),
              [&](const Flow &a, const Flow &b) { return pair_of(a) < pair_of(b); });
    for (const Flow &flow : flows) {
        if (flow.from == flow.to)
            continue;
        for (const auto &[rank, peer] :
             {std::pair(flow.from, flow.to), std::pair(flow.to, flow.from)}) {
            auto &list = peers_[rank];
            if (list.empty() || list.back().peer != peer || list.back().phase != phase ||
                list.back().group != group)
                list.push_back({.peer = peer,
                                .phase = phase,
                                .group = group,
                                .sent = 0,
                                .received = 0,
                                .messages = 0});
            (rank == flow.from ? list.back().sent : list.back().received) +=
                static_cast<float>(flow.bytes);
            list.back().messages += static_cast<float>(flow.messages * share);
        }
    }
}

int RunningModel::node_of(int slot) const {
    return resources_.member(slot, resources_.node_level()) -
           resources_.member(0, resources_.node_level());
}

double RunningModel::power_of(double value) const {
    for (int i = 0; i < squarings_; i++)
        value *= value;
    return value;
}

void RunningModel::reset(const Map &map, int squarings) {
    squarings_ = squarings;
    ranks_ = map.ranks_by_slot();
    slots_ = map.slots_by_rank();
    loads_.assign(changes_.size(), 0);
    linear_seconds_ = 0;
    const int members = resources_.member_count();
    counts_.assign(groups_.size() * members, 0);
    for (int group = 0; group < count_of(groups_); group++) {
        for (const int rank : groups_[group].traffic->members)
            for (int level = -1; level <= resources_.deepest_level(); level++)
                counts_[group * members + resources_.member(slots_[rank], level)]++;
        Group &own = groups_[group];
        own.taken = slots_taken_by(*own.traffic, slots_);
        own.leaders = leaders_of(group);
        change_all_parts(group, 1);
        if (!own.leaders.empty())
            change_flows(group, 1);
    }
    for (int rank = 0; rank < size(); rank++)
        change_peers(rank, slots_[rank], -1, 0.5); // each pair is seen from both ends
    phases_.assign(workload_.phases.size(), {});
    for (const auto &[phase, resource] : changed_)
        phases_[phase].unit =
            std::max(phases_[phase].unit,
                     changes_[phase * resources_.count() + resource] * resources_.price(resource));
    seconds_ = tried_seconds();
    clear_changes(true);

    quota_loads_.assign(quotas_.size(), std::vector<double>(node_of(size() - 1) + 1));
    for (int quota = 0; quota < count_of(quotas_); quota++)
        for (int rank = 0; rank < size(); rank++)
            quota_loads_[quota][node_of(slots_[rank])] += quotas_[quota].weights[rank];
}

int RunningModel::random_peer(int rank, Random &random) const {
    const int peers = count_of(peers_[rank]);
    const int choices = peers + 4 * count_of(groups_of_[rank]);
    if (choices == 0)
        return rank;
    const int choice = random.below(choices);
    if (choice < peers)
        return peers_[rank][choice].peer;
    const auto &members = groups_[groups_of_[rank][(choice - peers) / 4]].traffic->members;
    return members[random.below(count_of(members))];
}

inline void RunningModel::change(int phase, int resource, double bytes) {
    const int index = phase * resources_.count() + resource;
    changes_[index] += bytes;
    if (!is_changed_[index]) {
        is_changed_[index] = 1;
        changed_.emplace_back(phase, resource);
    }
}

void RunningModel::change_peers(int rank, int slot, int skipped_peer, double sign) {
    for (const PeerTraffic &traffic : peers_[rank]) {
        const bool flows = traffic.group < 0 || groups_[traffic.group].leaders.empty();
        work_ += flows ? 6 : 0.5;
        if (traffic.peer == skipped_peer || !flows)
            continue;
        const int other = slots_[traffic.peer];
        const int level = resources_.level_between(slot, other);
        const auto add = [&](int resource, double bytes) {
            change(traffic.phase, resource, sign * bytes);
        };
        resources_.add_end(slot, level, traffic.sent, traffic.received, add);
        resources_.add_end(other, level, traffic.received, traffic.sent, add);
        linear_change_ += sign * traffic.messages * resources_.message_price(level);
    }
}

void RunningModel::change_group_part(int group, int member, int node, double sign) {
    const Group &own = groups_[group];
    const int *counts = &counts_[static_cast<std::size_t>(group) * resources_.member_count()];
    work_ += 4;
    if (counts[member] > 0)
        linear_change_ += sign * own.share *
                          resources_.add_group_part(*own.traffic, member, counts[member],
                                                    counts[node], [&](int resource, double bytes) {
                                                        change(own.phase, resource, sign * bytes);
                                                    });
}

void RunningModel::change_rank_parts(int group, int node, double sign) {
    const Group &own = groups_[group];
    if (!resources_.limits_ranks() || own.traffic->leaders)
        return;
    const int on_node = counts_[group * resources_.member_count() + node];
    const auto first =
        std::lower_bound(own.taken.begin(), own.taken.end(), resources_.first_slot(node));
    work_ += on_node;
    resources_.add_rank_parts(
        *own.traffic, first, first + on_node,
        [&](int resource, double bytes) { change(own.phase, resource, sign * bytes); });
}

void RunningModel::change_all_parts(int group, double sign) {
    const Group &own = groups_[group];
    for (int level = -1; level <= resources_.deepest_level() && !own.is_flat(); level++) {
        int last = -1;
        for (const int slot : own.taken) {
            const int member = resources_.member(slot, level);
            if (std::exchange(last, member) == member)
                continue;
            change_group_part(group, member, resources_.member(slot, resources_.node_level()),
                              sign);
            if (level == resources_.node_level())
                change_rank_parts(group, member, sign);
        }
    }
}

void RunningModel::change_flows(int group, double sign) {
    const Group &own = groups_[group];
    const auto add = [&](int resource, double bytes) {
        work_++;
        change(own.phase, resource, sign * bytes);
    };
    linear_change_ +=
        sign * own.share * resources_.add_flows(*own.traffic, own.leaders, slots_, add);
}

std::vector<int> RunningModel::leaders_of(int group) {
    const Group &own = groups_[group];
    if (!own.traffic->leaders)
        return {};
    work_ += 8 + 4.0 * count_of(own.leaders);
    return own.traffic->leaders->leaders(own.taken, slots_, resources_.node_starts());
}

// Once a swap has moved all else, as if the group's leaders had stayed.
void RunningModel::follow_leaders(int group) {
    std::vector<int> &leaders = groups_[group].leaders;
    std::vector<int> now = leaders_of(group);
    if (now == leaders)
        return;
    const bool changes_shape = now.empty() != leaders.empty();
    const auto change_group = [&](double sign) {
        change_flows(group, sign);
        if (changes_shape)
            change_all_parts(group, sign);
    };
    change_group(-1);
    former_leaders_.emplace_back(group, std::exchange(leaders, std::move(now)));
    change_group(1);
}

// All members whose part a move between the two slots changes. What a socket sends within its node
// depends on the node's count too.
void RunningModel::change_group_around(int group, int slot, int other_slot, double sign) {
    if (groups_[group].is_flat())
        return;
    const int parting = resources_.level_between(slot, other_slot);
    const int node_level = resources_.node_level();
    for (const int end : {slot, other_slot}) {
        const int node = resources_.member(end, node_level);
        const int node_start = resources_.first_slot(node);
        if (end == slot || parting <= node_level)
            change_rank_parts(group, node, sign);
        for (int level = parting; level <= resources_.deepest_level(); level++) {
            const bool whole_node = parting <= node_level && level > node_level;
            const int first = resources_.member(whole_node ? node_start : end, level);
            const int last =
                whole_node ? resources_.member(node_start + resources_.slots_in(node) - 1, level)
                           : first;
            for (int member = first; member <= last; member++)
                change_group_part(group, member, node, sign);
        }
    }
}

void RunningModel::count_move(int group, int from, int to) {
    int *counts = &counts_[static_cast<std::size_t>(group) * resources_.member_count()];
    for (int level = 0; level <= resources_.deepest_level(); level++) {
        counts[resources_.member(from, level)]--;
        counts[resources_.member(to, level)]++;
    }
    std::vector<int> &taken = groups_[group].taken;
    taken.erase(std::lower_bound(taken.begin(), taken.end(), from));
    taken.insert(std::lower_bound(taken.begin(), taken.end(), to), to);
}

// visit(group, from, to) for each group that has just one of the two ranks.
template <class Visit>
void RunningModel::each_moved_group(int a, int b, Visit visit) {
    for (const auto &[rank, other] : {std::pair(a, b), std::pair(b, a)})
        for (const int group : groups_of_[rank])
            if (!std::binary_search(groups_of_[other].begin(), groups_of_[other].end(), group))
                visit(group, slots_[rank], slots_[other]);
}

bool RunningModel::keeps_quotas(int a, int b) const {
    const int left = node_of(slots_[a]);
    const int joined = node_of(slots_[b]);
    for (int i = 0; i < count_of(quotas_) && left != joined; i++) {
        const Quota &quota = quotas_[i];
        const double moved = quota.weights[a] - quota.weights[b];
        for (const auto &[node, gain] : {std::pair(left, -moved), std::pair(joined, moved)})
            if (quota.excess_on(node, quota_loads_[i][node] + gain) >
                quota.excess_on(node, quota_loads_[i][node]))
                return false;
    }
    return true;
}

double RunningModel::tried_seconds() {
    work_ += 2.0 * count_of(changed_) + 3.0 * count_of(phases_) + 20;
    for (PhaseState &phase : phases_)
        phase.tried_powers = phase.powers;
    for (const auto &[number, resource] : changed_) {
        const int index = number * resources_.count() + resource;
        PhaseState &phase = phases_[number];
        if (changes_[index] == 0 || phase.unit == 0)
            continue;
        const double scale = resources_.price(resource) / phase.unit;
        phase.tried_powers +=
            power_of(scale * (loads_[index] + changes_[index])) - power_of(scale * loads_[index]);
        linear_change_ += Resources::mean_share * resources_.mean_price(resource) * changes_[index];
    }
    double seconds = linear_seconds_ + linear_change_;
    for (const PhaseState &phase : phases_) {
        double norm = std::max(phase.tried_powers, 0.0);
        for (int i = 0; i < squarings_; i++)
            norm = std::sqrt(norm);
        seconds += (1 - Resources::mean_share) * phase.unit * norm;
    }
    return seconds;
}

void RunningModel::clear_changes(bool keep) {
    for (const auto &[phase, resource] : changed_) {
        const int index = phase * resources_.count() + resource;
        loads_[index] += keep ? changes_[index] : 0;
        changes_[index] = 0;
        is_changed_[index] = 0;
    }
    changed_.clear();
    former_leaders_.clear();
    if (keep) {
        linear_seconds_ += linear_change_;
        for (PhaseState &phase : phases_)
            phase.powers = phase.tried_powers;
    }
    linear_change_ = 0;
}

double RunningModel::try_swap(int a, int b) {
    each_moved_group(a, b, [&](int group, int from, int to) {
        change_group_around(group, from, to, -1);
        count_move(group, from, to);
        change_group_around(group, from, to, 1);
    });
    change_peers(a, slots_[a], -1, -1);
    change_peers(b, slots_[b], a, -1);
    std::swap(slots_[a], slots_[b]);
    change_peers(a, slots_[a], -1, 1);
    change_peers(b, slots_[b], a, 1);
    each_moved_group(a, b, [&](int group, int, int) { follow_leaders(group); });
    for (const int rank : {a, b})
        for (const int group : rooted_at_[rank])
            follow_leaders(group);
    return tried_seconds();
}

void RunningModel::keep_swap(int a, int b, double seconds) {
    // A sum that has lost most of its size has lost its digits too, and is made afresh.
    const bool is_inexact =
        std::any_of(phases_.begin(), phases_.end(), [](const PhaseState &phase) {
            return phase.unit > 0 && (phase.tried_powers < 1e-5 || phase.tried_powers > 1e7);
        });
    clear_changes(true);
    seconds_ = seconds;
    std::swap(ranks_[slots_[a]], ranks_[slots_[b]]);
    for (int i = 0; i < count_of(quotas_); i++) {
        const double moved = quotas_[i].weights[a] - quotas_[i].weights[b];
        quota_loads_[i][node_of(slots_[a])] += moved;
        quota_loads_[i][node_of(slots_[b])] -= moved;
    }
    if (is_inexact)
        reset(map(), squarings_);
}

void RunningModel::undo_swap(int a, int b) {
    for (auto &[group, leaders] : former_leaders_)
        groups_[group].leaders = std::move(leaders);
    clear_changes(false);
    each_moved_group(a, b, [&](int group, int from, int to) { count_move(group, from, to); });
    std::swap(slots_[a], slots_[b]);
}

bool RunningModel::swap_if_within(int a, int b, double allowed) {
    work_ += 4;
    if (resources_.level_between(slots_[a], slots_[b]) > resources_.deepest_level() ||
        !keeps_quotas(a, b))
        return false;
    const double seconds = try_swap(a, b);
    const bool is_within = seconds - seconds_ < allowed;
    if (is_within)
        keep_swap(a, b, seconds);
    else
        undo_swap(a, b);
    return is_within;
}

double RunningModel::rise_for(int a, int b) {
    if (a == b)
        return 0;
    const double seconds = try_swap(a, b);
    undo_swap(a, b);
    return seconds - seconds_;
}

} // namespace radixrank
