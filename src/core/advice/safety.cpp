#include "core/advice/safety.hpp"

#include "core/base/file.hpp"

#include <numeric>

namespace radixrank {
namespace {

// When a rank stands out: by both an amount and a share above the usual rank. Less than these is
// what MPI's own buffers and a log file make.
struct Threshold {
    Quota::Kind kind;
    std::vector<double> RankUsage::*amounts;
    double least_excess;
    double least_share;
};

constexpr Threshold thresholds[] = {{.kind = Quota::Kind::memory,
                                     .amounts = &RankUsage::peak_memory,
                                     .least_excess = 24.0 * mebibyte,
                                     .least_share = 0.25},
                                    {.kind = Quota::Kind::files,
                                     .amounts = &RankUsage::file_bytes,
                                     .least_excess = 0.5 * mebibyte,
                                     .least_share = 1}};

// A low one, so that the heavy ranks stand out even if they are most of the job.
double usual_of(std::vector<double> amounts) {
    const auto low = amounts.begin() + count_of(amounts) / 8;
    std::nth_element(amounts.begin(), low, amounts.end());
    return *low;
}

Quota no_more_than_launched(Quota::Kind kind, std::vector<double> weights, double tolerance,
                            const Placement &launch) {
    const std::size_t nodes = launch.layout.node_starts().size() - 1;
    Quota quota{.kind = kind,
                .weights = std::move(weights),
                .least = std::vector<double>(nodes),
                .most = std::vector<double>(nodes)};
    quota.most.assign(nodes, highest_load(quota, launch.layout, launch.map) + tolerance);
    return quota;
}

void add_quotas(const Threshold &threshold, const std::vector<double> &amounts,
                const Placement &launch, std::vector<Quota> &quotas) {
    const double usual = usual_of(amounts);
    const double least = std::max(threshold.least_excess, threshold.least_share * usual);
    std::vector<double> counts(amounts.size());
    std::vector<double> excesses(amounts.size());
    for (int rank = 0; rank < count_of(amounts); rank++) {
        if (amounts[rank] - usual >= least) {
            counts[rank] = 1;
            excesses[rank] = amounts[rank] - usual;
        }
    }
    const double heavy_ranks = std::accumulate(counts.begin(), counts.end(), 0.0);
    if (heavy_ranks < 2)
        return;
    const double mean = std::accumulate(excesses.begin(), excesses.end(), 0.0) / heavy_ranks;
    for (double &excess : excesses)
        excess /= mean;
    quotas.push_back(no_more_than_launched(threshold.kind, counts, 0, launch));
    quotas.push_back(no_more_than_launched(threshold.kind, excesses, 0.1, launch));
}

} // namespace

std::vector<Quota> quotas_for(const RankUsage &usage, const std::vector<int> &apart,
                              const Placement &launch) {
    std::vector<Quota> quotas;
    if (!apart.empty())
        quotas.push_back(Quota::even(apart, launch.layout));
    for (const Threshold &threshold : thresholds)
        if (const auto &amounts = usage.*threshold.amounts; !amounts.empty())
            add_quotas(threshold, amounts, launch, quotas);
    return quotas;
}

const Quota *broken_quota(const std::vector<Quota> &quotas, const Layout &layout, const Map &map) {
    for (const Quota &quota : quotas)
        if (!meets(quota, layout, map))
            return &quota;
    return nullptr;
}

bool is_computing_uneven(const RankUsage &usage) {
    constexpr double least_seconds = 0.1; // the recorder's clock is coarse
    const auto &seconds = usage.computing_seconds;
    if (seconds.empty())
        return false;
    const double most = *std::max_element(seconds.begin(), seconds.end());
    return most - usual_of(seconds) >= std::max(least_seconds, 0.2 * most);
}

double computing_imbalance(const RankUsage &usage, const Layout &layout, int memory_level,
                           const Map &map) {
    const auto busiest = [&](int level) {
        const auto starts = layout.starts(level);
        double most = 0;
        for (int member = 0; member + 1 < count_of(starts); member++) {
            double sum = 0;
            for (int slot = starts[member]; slot < starts[member + 1]; slot++)
                sum += usage.computing_seconds[map.ranks_by_slot()[slot]];
            most = std::max(most, sum / (starts[member + 1] - starts[member]));
        }
        return most;
    };
    return (busiest(node_level(layout.levels())) + busiest(memory_level)) / 2 / busiest(-1);
}

} // namespace radixrank
