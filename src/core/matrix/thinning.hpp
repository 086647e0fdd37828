// A random sample of flows that stands for them all, where all would not fit in memory.
#pragma once

#include "core/matrix/traffic.hpp"

#include <cstddef>
#include <cstdint>

namespace radixrank {

// At most `most_flows`, in the same order; the same flows if there are few enough. Heavy flows are
// kept as they are. Light ones are sampled and scaled up, so that each pair's expected bytes and
// messages are the true ones. If there is room for four flows a rank, each sender also keeps its
// total, in a measure that weighs bytes and messages alike. The draws follow from the seed.
Traffic thinned(const Traffic &traffic, std::size_t most_flows, std::uint64_t seed = 0);

// Gathers any number of flows in bounded memory.
class FlowCollector {
public:
    // Just above all pairs of 4,096 ranks, with a table's labels.
    static constexpr std::size_t most_exact_flows = 17'000'000;

    explicit FlowCollector(std::size_t limit = most_exact_flows) : limit_(limit) {}

    void add(const Flow &flow) {
        if (traffic_.flows.size() == traffic_.flows.capacity())
            make_room();
        traffic_.flows.push_back(flow);
    }

    // All the flows, or if there were more than the limit, a sample of up to half as many.
    Traffic finish(int ranks);

private:
    void make_room();
    void halve();

    std::size_t limit_;
    int rounds_ = 0;
    Traffic traffic_;
};

} // namespace radixrank
