#include "core/recording/workload.hpp"

#include "core/base/permutation.hpp"
#include "core/base/text.hpp"
#include "core/matrix/thinning.hpp"
#include "core/recording/collective_traffic.hpp"

#include <cmath>
#include <map>

namespace radixrank {
namespace {

// Each phase with the traffic that is recorded by pair.
std::vector<TrafficPhase> take_recorded_pairs(Recording &recording) {
    const Traffic nothing = {.ranks = recording.ranks(), .flows = {}};
    Traffic rest = std::exchange(recording.traffic, nothing);
    rest.add(recording.collective_traffic);
    if (recording.channels.empty())
        recording.collective_traffic = Traffic(nothing);
    std::vector<TrafficPhase> phases(std::max<std::size_t>(recording.phase_traffic.size(), 1),
                                     {.pairs = nothing});
    // A sample cannot be split into phases.
    for (int phase = 0; phase < count_of(recording.phase_traffic) && !rest.estimated; phase++) {
        phases[phase].pairs = std::exchange(recording.phase_traffic[phase], nothing);
        for (const Flow &flow : phases[phase].pairs.flows)
            rest.flows.push_back({flow.from, flow.to, -flow.bytes, -flow.messages});
    }
    rest.merge();
    const auto is_used_up = [](const Flow &flow) {
        return flow.bytes < 0 || flow.bytes + flow.messages <= 0;
    };
    rest.flows.erase(std::remove_if(rest.flows.begin(), rest.flows.end(), is_used_up),
                     rest.flows.end());
    phases[recording.main_phase].pairs = std::move(rest);
    return phases;
}

std::string subject_of_pairs(const Traffic &pairs) {
    std::vector<char> takes_part(pairs.ranks);
    for (const Flow &flow : pairs.flows)
        takes_part[flow.from] = takes_part[flow.to] = 1;
    return "exchange among " + counted(std::count(takes_part.begin(), takes_part.end(), 1), "rank");
}

// Finds what moves most in one phase.
class PhaseSubjects {
public:
    void add(const std::string &collective, int members, double bytes) {
        Sum &sum = sums_[{collective, members}];
        sum = {.bytes = sum.bytes + bytes, .groups = sum.groups + 1};
    }

    std::string heaviest(std::string subject, double bytes) const {
        for (const auto &[key, sum] : sums_) {
            if (sum.bytes <= bytes)
                continue;
            const auto &[collective, members] = key;
            const std::string ranks = counted(members, "rank");
            bytes = sum.bytes;
            subject = printable(upper(collective.substr(0, 1)) +
                                collective.substr(collective.empty() ? 0 : 1)) +
                      (sum.groups > 1 ? " in " + counted(sum.groups, "group") + " of " + ranks
                                      : " among " + ranks);
        }
        return subject;
    }

private:
    struct Sum {
        double bytes = 0;
        int groups = 0;
    };

    std::map<std::pair<std::string, int>, Sum> sums_;
};

// Each would otherwise cost a model its own time.
void join_equal_groups(std::vector<GroupTraffic> &groups) {
    for (auto &group : groups)
        std::sort(group.members.begin(), group.members.end());
    const auto key = [](const GroupTraffic &group) { return std::tie(group.shape, group.members); };
    std::stable_sort(groups.begin(), groups.end(),
                     [&](auto &a, auto &b) { return key(a) < key(b); });
    std::vector<GroupTraffic> joined;
    for (auto &group : groups) {
        if (joined.empty() || group.leaders || key(joined.back()) != key(group)) {
            joined.push_back(std::move(group));
        } else {
            joined.back().bytes += group.bytes;
            joined.back().messages += group.messages;
        }
    }
    groups = std::move(joined);
}

struct JoinedUse {
    const Communicator *communicator;
    CollectiveUse use;
};

// The collectives of one phase. Those of communicators with the same members are added up, since
// each would otherwise be spelt out pair by pair.
std::vector<JoinedUse> joined_uses(const Recording &recording, int phase) {
    using Key = std::tuple<const std::vector<int> &, const std::string &>;
    using Sizes = std::map<std::pair<int, int>, SizeClass>; // by root and magnitude
    std::map<Key, std::pair<const Communicator *, Sizes>> sums;
    for (const auto &communicator : recording.communicators) {
        for (const auto &use : communicator.collectives) {
            if (!communicator.modelled || communicator.members.size() < 2 || use.phase != phase)
                continue;
            auto &[any_one, sizes] = sums[Key(communicator.members, use.name)];
            any_one = &communicator;
            for (const auto &size : use.sizes) {
                SizeClass &sum =
                    sizes[{size.root, std::ilogb(1 + size.bytes / std::max(size.calls, 1.0))}];
                sum = {.root = size.root,
                       .calls = sum.calls + size.calls,
                       .bytes = sum.bytes + size.bytes};
            }
        }
    }
    std::vector<JoinedUse> uses;
    for (const auto &[key, sum] : sums) {
        uses.push_back({.communicator = sum.first, .use = {.name = std::get<1>(key)}});
        for (const auto &[magnitude, size] : sum.second)
            uses.back().use.sizes.push_back(size);
    }
    return uses;
}

void add_collectives(const Recording &recording, int number, TrafficPhase &phase) {
    const std::string of_pairs = subject_of_pairs(phase.pairs);
    const double recorded_bytes = phase.pairs.bytes();
    double pair_bytes = recorded_bytes;
    double added_bytes = 0;
    PhaseSubjects subjects;
    std::size_t merged = phase.pairs.flows.size();
    for (const auto &[communicator, use] : joined_uses(recording, number)) {
        const double added = add_collective_traffic(*communicator, use, recording.job, phase);
        const double among_pairs = added > 0 ? 0 : use.bytes();
        subjects.add(use.name, count_of(communicator->members), added + among_pairs);
        pair_bytes -= among_pairs;
        added_bytes += added;
        if (phase.pairs.flows.size() > 2 * merged) {
            phase.pairs.merge();
            merged = phase.pairs.flows.size();
        }
    }
    phase.pairs.merge();
    join_equal_groups(phase.groups);
    phase.is_mostly_recorded = recorded_bytes > added_bytes;
    phase.subject = subjects.heaviest(of_pairs, pair_bytes > 0 ? pair_bytes : -1);
}

void append_sample_of(const GroupTraffic &group, int most_peers, Traffic &traffic) {
    const int size = count_of(group.members);
    const int peers = std::min(size - 1, most_peers);
    const double share = (group.shape == GroupTraffic::Shape::all_pairs ? size - 1.0 : 1.0) / peers;
    for (int i = 0; i < size; i++) {
        for (std::int64_t peer = 0; peer < peers; peer++) {
            const auto other = (i + 1 + peer * (size - 1) / peers) % size;
            traffic.flows.push_back({group.members[i], group.members[other], group.bytes * share,
                                     group.messages * share});
        }
    }
}

} // namespace

std::vector<int> slots_taken_by(const GroupTraffic &group, const std::vector<int> &slots_by_rank) {
    if (group.members.size() == slots_by_rank.size())
        return sequence(count_of(slots_by_rank));
    std::vector<int> taken;
    taken.reserve(group.members.size());
    for (const int rank : group.members)
        taken.push_back(slots_by_rank[rank]);
    std::sort(taken.begin(), taken.end());
    return taken;
}

void add_bytes_by_rank(const TrafficPhase &phase, std::vector<double> &bytes) {
    for (const Flow &flow : phase.pairs.flows) {
        if (flow.from != flow.to) {
            bytes[flow.from] += flow.bytes;
            bytes[flow.to] += flow.bytes;
        }
    }
    for (const auto &group : phase.groups) {
        const int peers =
            group.shape == GroupTraffic::Shape::all_pairs ? count_of(group.members) - 1 : 1;
        for (const int rank : group.members)
            bytes[rank] += 2 * group.bytes * peers;
    }
}

std::vector<char> busy_ranks_among(const std::vector<double> &bytes) {
    const double most = *std::max_element(bytes.begin(), bytes.end());
    std::vector<char> is_busy;
    is_busy.reserve(bytes.size());
    for (const double own : bytes)
        is_busy.push_back(own > 0 && 4 * own >= most ? 1 : 0);
    return is_busy;
}

Workload Workload::take_from(Recording &recording) {
    Workload workload{.phases = take_recorded_pairs(recording)};
    for (int phase = 0; phase < count_of(workload.phases); phase++)
        add_collectives(recording, phase, workload.phases[phase]);
    return workload;
}

bool Workload::is_estimated() const {
    return std::any_of(phases.begin(), phases.end(),
                       [](const TrafficPhase &phase) { return phase.pairs.estimated; });
}

Workload Workload::sampled(std::size_t most_flows) const {
    double flows = 1;
    for (const auto &phase : phases)
        flows += static_cast<double>(phase.pairs.flows.size());
    Workload sample;
    for (const auto &phase : phases) {
        const double share = static_cast<double>(phase.pairs.flows.size()) / flows;
        const auto allowed = static_cast<std::size_t>(share * static_cast<double>(most_flows));
        sample.phases.push_back(
            {.pairs =
                 thinned(phase.pairs, std::max<std::size_t>(allowed, std::size_t{4} * ranks())),
             .groups = phase.groups,
             .subject = phase.subject,
             .is_mostly_recorded = phase.is_mostly_recorded});
    }
    return sample;
}

Traffic Workload::flattened() && {
    const auto has_fewer_pairs = [](const TrafficPhase &a, const TrafficPhase &b) {
        return a.pairs.flows.size() < b.pairs.flows.size();
    };
    Traffic traffic =
        std::exchange(std::max_element(phases.begin(), phases.end(), has_fewer_pairs)->pairs, {});
    double memberships = 1;
    for (const auto &phase : phases) {
        if (!phase.pairs.flows.empty())
            traffic.add(phase.pairs);
        for (const auto &group : phase.groups)
            memberships += static_cast<double>(group.members.size());
    }
    const int most_peers = static_cast<int>(std::clamp(1e6 / memberships, 2.0, 128.0));
    for (const auto &phase : phases)
        for (const auto &group : phase.groups)
            append_sample_of(group, most_peers, traffic);
    return traffic;
}

} // namespace radixrank
