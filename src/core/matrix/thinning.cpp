#include "core/matrix/thinning.hpp"

#include "core/base/random.hpp"

#include <algorithm>
#include <cmath>

namespace radixrank {
namespace {

// Lays each sender's light flows end to end, cuts that line into equal steps, and draws a point in
// each step. A flow is scaled to a step for each point that falls in it. Evenly spaced points would
// give an even matrix a periodic pattern, which a mapper would find.
class FlowSampler {
public:
    FlowSampler(const std::vector<Flow> &flows, std::size_t most_flows, std::uint64_t seed)
        : random_(seed) {
        double bytes = 0;
        double messages = 0;
        for (const Flow &flow : flows) {
            bytes += flow.bytes;
            messages += flow.messages;
            senders_ = std::max<std::size_t>(senders_, flow.from + 1);
        }
        per_byte_ = bytes > 0 ? 1 / bytes : 0;
        per_message_ = messages > 0 ? 1 / messages : 0;
        // Each line may round its steps up by one, so with little room, senders share lines.
        lines_.resize(std::clamp<std::size_t>(most_flows / 4, 1, senders_));
        find_threshold(flows, static_cast<double>(most_flows) - static_cast<double>(lines_.size()));
        for (const Flow &flow : flows)
            if (const double share = share_of(flow); share < threshold_)
                line_of(flow).length += share;
        for (Line &line : lines_) {
            line.points = std::max(std::ceil(line.length / threshold_), 1.0);
            line.next_point = random_.fraction();
        }
    }

    // Must be shown the same flows, in the same order. Scales `flow`; false if it is left out.
    bool keeps(Flow &flow) {
        const double share = share_of(flow);
        if (share == 0 || share >= threshold_)
            return share > 0;
        Line &line = line_of(flow);
        const double steps = share / line.length * line.points;
        line.passed += steps;
        int hits = 0;
        for (; line.next_point < std::min(line.passed, line.points); hits++)
            line.next_point = std::floor(line.next_point) + 1 + random_.fraction();
        flow.bytes *= hits / steps;
        flow.messages *= hits / steps;
        return hits > 0;
    }

private:
    struct Line {
        double length = 0;
        double points = 0;
        double passed = 0; // these two are in steps
        double next_point = 0;
    };

    double share_of(const Flow &flow) const {
        return flow.bytes * per_byte_ + flow.messages * per_message_;
    }

    Line &line_of(const Flow &flow) { return lines_[flow.from * lines_.size() / senders_]; }

    // Each round lowers the threshold, and leaves the heavy flows and the steps within `room`.
    void find_threshold(const std::vector<Flow> &flows, double room) {
        for (double before = HUGE_VAL;; before = threshold_) {
            double light = 0;
            double steps = room;
            for (const Flow &flow : flows) {
                const double share = share_of(flow);
                light += share < threshold_ ? share : 0;
                steps -= share < threshold_ ? 0 : 1;
            }
            if (steps <= 0 || light == 0)
                return;
            threshold_ = light / steps;
            if (threshold_ > 0.95 * before)
                return;
        }
    }

    Random random_;
    std::size_t senders_ = 1;
    double per_byte_ = 0;
    double per_message_ = 0;
    double threshold_ = HUGE_VAL; // the share from which a flow is heavy
    std::vector<Line> lines_;
};

} // namespace

Traffic thinned(const Traffic &traffic, std::size_t most_flows, std::uint64_t seed) {
    if (traffic.flows.size() <= most_flows)
        return traffic;
    Traffic sample{.ranks = traffic.ranks, .flows = {}, .estimated = true};
    sample.flows.reserve(most_flows);
    FlowSampler sampler(traffic.flows, most_flows, seed);
    for (Flow flow : traffic.flows)
        if (most_flows > 0 && sampler.keeps(flow))
            sample.flows.push_back(flow);
    return sample;
}

Traffic FlowCollector::finish(int ranks) {
    // Else the last flows would be dense and the others sparse.
    if (traffic_.estimated && traffic_.flows.size() > limit_ / 2)
        halve();
    if (traffic_.estimated)
        traffic_.flows.shrink_to_fit();
    traffic_.ranks = ranks;
    return std::move(traffic_);
}

// Growing holds two copies for a moment, so the last step to the limit is a long one.
void FlowCollector::make_room() {
    const std::size_t size = traffic_.flows.size();
    if (size >= limit_)
        halve();
    else
        traffic_.flows.reserve(size >= limit_ / 4 ? limit_ : 2 * size + 1);
}

void FlowCollector::halve() {
    auto &flows = traffic_.flows;
    FlowSampler sampler(flows, limit_ / 2, ++rounds_);
    std::size_t kept = 0;
    for (Flow flow : flows)
        if (sampler.keeps(flow))
            flows[kept++] = flow;
    flows.resize(kept);
    traffic_.estimated = true;
}

} // namespace radixrank
