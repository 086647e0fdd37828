#include "core/advice/model.hpp"

#include "core/base/permutation.hpp"
#include "core/base/text.hpp"

namespace radixrank {

Model::Model(const Workload &workload, const Resources &resources)
    : workload_(workload), resources_(resources) {
    for (const auto &phase : workload.phases)
        senders_.push_back(senders_in(phase));
}

double Model::work() const {
    const std::vector<int> packed = sequence(workload_.ranks());
    double work = 2.0 * workload_.ranks();
    for (const auto &phase : workload_.phases) {
        work += static_cast<double>(phase.pairs.flows.size()) + resources_.count();
        for (const auto &group : phase.groups) {
            work += 8.0 * count_of(group.members);
            if (group.leaders) {
                const auto leaders = group.leaders->leaders(slots_taken_by(group, packed), packed,
                                                            resources_.node_starts());
                group.leaders->each_flow(leaders, packed,
                                         [&](int, int, const Flow &) { work += 4; });
            }
        }
    }
    return work;
}

// The slots of an innermost member share all links and memories, so their flows are added up first.
double Model::add_pairs(const Traffic &pairs, const std::vector<Place> &places,
                        std::vector<double> &loads) const {
    if (pairs.flows.empty())
        return 0;
    const int first_member = resources_.member(0, resources_.deepest_level());
    const int members = resources_.member_count() - first_member;
    const std::size_t levels = resources_.deepest_level() + 2;
    std::vector<double> sent(members * levels);
    std::vector<double> received(members * levels);
    const auto add = [&](int resource, double bytes) { loads[resource] += bytes; };
    double message_seconds = 0;
    for (const Flow &flow : pairs.flows) {
        if (flow.from == flow.to)
            continue;
        const Place &from = places[flow.from];
        const Place &to = places[flow.to];
        const int level = resources_.level_index().level(from.code, to.code);
        sent[from.innermost_member * levels + level] += flow.bytes;
        received[to.innermost_member * levels + level] += flow.bytes;
        message_seconds += flow.messages * resources_.message_price(level);
        if (level <= resources_.node_level()) {
            resources_.add_rank_part(from.slot, flow.bytes, 0, add);
            resources_.add_rank_part(to.slot, 0, flow.bytes, add);
        }
    }
    for (int member = 0; member < members; member++)
        for (std::size_t level = 0; level < levels; level++)
            resources_.add_shared_part(resources_.first_slot(first_member + member),
                                       static_cast<int>(level), sent[member * levels + level],
                                       received[member * levels + level], add);
    return message_seconds;
}

PhasePrediction Model::prediction_from(const std::vector<double> &loads,
                                       double message_seconds) const {
    PhasePrediction result{.message_seconds = message_seconds};
    double longest = 0;
    double mean = 0;
    for (int resource = 0; resource < resources_.count(); resource++) {
        mean += loads[resource] * resources_.mean_price(resource);
        if (const double seconds = loads[resource] * resources_.price(resource);
            seconds > longest) {
            longest = seconds;
            result.level = resources_.level_of(resource);
            result.is_memory = resources_.is_memory(resource);
            result.is_rank = resources_.is_rank(resource);
            result.slot = resources_.first_slot_served(resource);
            result.bytes = loads[resource];
        }
    }
    result.seconds =
        (1 - Resources::mean_share) * longest + Resources::mean_share * mean + message_seconds;
    return result;
}

Prediction Model::predict(const std::vector<int> &slots_by_rank) const {
    const int deepest = resources_.deepest_level();
    std::vector<Place> places;
    places.reserve(slots_by_rank.size());
    for (const int slot : slots_by_rank)
        places.push_back(
            {.code = resources_.level_index().code(slot),
             .slot = slot,
             .innermost_member = resources_.member(slot, deepest) - resources_.member(0, deepest)});
    Prediction prediction;
    std::vector<double> loads;
    for (int number = 0; number < count_of(workload_.phases); number++) {
        const TrafficPhase &phase = workload_.phases[number];
        loads.assign(resources_.count(), 0);
        double message_seconds = add_pairs(phase.pairs, places, loads);
        for (const auto &group : phase.groups)
            message_seconds +=
                resources_.add_group(group, slots_by_rank,
                                     [&](int resource, double bytes) { loads[resource] += bytes; });
        prediction.phases.push_back(prediction_from(loads, message_seconds / senders_[number]));
        prediction.seconds += prediction.phases.back().seconds;
    }
    return prediction;
}

} // namespace radixrank
