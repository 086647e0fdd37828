#include "core/matrix/traffic.hpp"

#include <algorithm>

namespace radixrank {
namespace {

bool before(const Flow &a, const Flow &b) {
    return a.from != b.from ? a.from < b.from : a.to < b.to;
}

} // namespace

void Traffic::merge() {
    const auto rest = std::is_sorted_until(flows.begin(), flows.end(), before);
    if (!std::is_sorted(rest, flows.end(), before))
        std::stable_sort(rest, flows.end(), before);
    std::inplace_merge(flows.begin(), rest, flows.end(), before);
    std::size_t kept = 0;
    for (const Flow &flow : flows) {
        if (kept > 0 && !before(flows[kept - 1], flow)) {
            flows[kept - 1].bytes += flow.bytes;
            flows[kept - 1].messages += flow.messages;
        } else {
            flows[kept++] = flow;
        }
    }
    flows.resize(kept);
}

void Traffic::add(const Traffic &other) {
    estimated = estimated || other.estimated;
    merge();
    // Pairs that are here already take no more memory, which for dense traffic is all of them.
    const std::size_t known = flows.size();
    std::size_t place = 0;
    for (const Flow &flow : other.flows) {
        while (place < known && before(flows[place], flow))
            place++;
        if (place < known && !before(flow, flows[place])) {
            flows[place].bytes += flow.bytes;
            flows[place].messages += flow.messages;
        } else {
            if (flows.size() == flows.capacity())
                flows.reserve(known + other.flows.size());
            flows.push_back(flow);
        }
    }
    merge();
}

double Traffic::bytes() const {
    double total = 0;
    for (const Flow &flow : flows)
        total += flow.bytes;
    return total;
}

} // namespace radixrank
