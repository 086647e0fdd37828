// The load that traffic between nodes puts on a network (Mirsadeghi, 2017, section 3.3.3).
#pragma once

#include "core/matrix/traffic.hpp"
#include "core/network/routes.hpp"

namespace radixrank {

// A link's congestion is its bytes over its share of the fastest link's speed.
struct Congestion {
    // The sum of the four measures, each as a share of that of `reference`. The thesis adds them as
    // they are, which lets the variance, in bytes squared, drown the others.
    double hybrid(const Congestion &reference) const;

    double hop_bytes = 0;
    double maximum = 0;
    double mean = 0; // these two are over the links in use
    double variance = 0;
};

// Keeps the loads, and tells quickly what a few changes would make of them.
class LinkLoads {
public:
    explicit LinkLoads(const Routes &routes);

    // Proposes more bytes between two nodes, or fewer.
    void change(int from, int to, double bytes);

    // Both end the proposal.
    Congestion discard();
    Congestion commit();

private:
    struct Sums {
        double hop_bytes = 0;
        double total = 0;
        double squares = 0;
        int used = 0;
    };

    void count(Sums &sums, int link, double load, int sign) const;
    Congestion settle(bool keep);

    const Routes &routes_;
    std::vector<double> loads_;
    std::vector<int> ranking_; // the links, most congested first
    Sums sums_;
    std::vector<double> changes_;
    std::vector<char> is_changed_;
    std::vector<int> changed_;
};

// The flows are between nodes.
Congestion congestion_of(const Routes &routes, const Traffic &traffic);

} // namespace radixrank
