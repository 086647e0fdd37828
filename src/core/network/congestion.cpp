#include "core/network/congestion.hpp"

#include "core/base/permutation.hpp"

#include <algorithm>
#include <utility>

namespace radixrank {

double Congestion::hybrid(const Congestion &reference) const {
    const auto share = [](double value, double whole) { return whole > 0 ? value / whole : 0; };
    // An even reference has next to no variance.
    const double spread = std::max(reference.variance, 0.01 * reference.mean * reference.mean);
    return share(hop_bytes, reference.hop_bytes) + share(maximum, reference.maximum) +
           share(mean, reference.mean) + share(variance, spread);
}

LinkLoads::LinkLoads(const Routes &routes)
    : routes_(routes), loads_(routes.links()), ranking_(sequence(routes.links())),
      changes_(routes.links()), is_changed_(routes.links()) {}

void LinkLoads::change(int from, int to, double bytes) {
    routes_.walk(from, to, [&](int link) {
        changes_[link] += bytes;
        if (!std::exchange(is_changed_[link], 1))
            changed_.push_back(link);
    });
}

Congestion LinkLoads::discard() { return settle(false); }

Congestion LinkLoads::commit() {
    const Congestion result = settle(true);
    std::stable_sort(ranking_.begin(), ranking_.end(), [&](int a, int b) {
        return loads_[a] * routes_.slownesses[a] > loads_[b] * routes_.slownesses[b];
    });
    return result;
}

void LinkLoads::count(Sums &sums, int link, double load, int sign) const {
    const double congestion = load * routes_.slownesses[link];
    sums.hop_bytes += sign * load;
    sums.total += sign * congestion;
    sums.squares += sign * congestion * congestion;
    sums.used += load > 0 ? sign : 0;
}

Congestion LinkLoads::settle(bool keep) {
    const auto unchanged = std::find_if(ranking_.begin(), ranking_.end(),
                                        [&](int link) { return !is_changed_[link]; });
    double maximum =
        unchanged == ranking_.end() ? 0 : loads_[*unchanged] * routes_.slownesses[*unchanged];
    Sums sums = sums_;
    for (const int link : changed_) {
        double load = loads_[link] + std::exchange(changes_[link], 0);
        load = load > 1e-12 * loads_[link] ? load : 0; // what is left then is rounding
        count(sums, link, loads_[link], -1);
        count(sums, link, load, 1);
        maximum = std::max(maximum, load * routes_.slownesses[link]);
        is_changed_[link] = 0;
        if (keep)
            loads_[link] = load;
    }
    changed_.clear();
    if (keep)
        sums_ = sums;
    const double used = std::max(sums.used, 1);
    const double mean = sums.total / used;
    return {.hop_bytes = sums.hop_bytes,
            .maximum = maximum,
            .mean = mean,
            .variance = std::max(sums.squares / used - mean * mean, 0.0)};
}

Congestion congestion_of(const Routes &routes, const Traffic &traffic) {
    LinkLoads loads(routes);
    for (const Flow &flow : traffic.flows)
        loads.change(flow.from, flow.to, flow.bytes);
    return loads.discard();
}

} // namespace radixrank
