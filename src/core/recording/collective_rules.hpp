// Which algorithm an MPI takes for a collective by default. docs/algorithms.md explains the names.
#pragma once

#include "core/recording/recording.hpp"

#include <string_view>

namespace radixrank {

// A collective that runs inside each node, and among one leader from each.
struct NodeRule {
    // What the MPI asks of the nodes' members. Failing that, it ignores the nodes.
    enum class Needs { nothing, equal_shares, consecutive_ranks };

    std::string_view collective;
    std::string_view steps; // of the leaders
    Needs needs = Needs::nothing;
    bool (*applies)(int ranks, double bytes) = nullptr; // always
    bool is_via_first = false; // the result goes to the first member, and from there to the root
};

class CollectiveRules {
public:
    // Without a job, MPICH's rules for a machine whose nodes it does not know.
    static const CollectiveRules &of(const std::optional<RecordedJob> &job);

    CollectiveRules(std::string_view table, std::vector<NodeRule> node_rules);

    // As in "ring" or "reduce+bcast". Empty for a collective whose blocks are recorded by pair.
    // `bytes` are those of the largest buffer that a member has.
    std::string_view steps(std::string_view collective, int ranks, double bytes) const;

    const NodeRule *node_rule(std::string_view collective, int ranks, double bytes) const;

private:
    struct Row {
        std::vector<std::string_view> collectives;
        double ranks_below;
        bool is_for_powers_of_two;
        bool is_by_block;
        std::vector<std::pair<double, std::string_view>> steps_from_size;
    };

    std::vector<Row> rows_;
    std::vector<NodeRule> node_rules_;
};

inline bool is_power_of_two(int number) { return (number & (number - 1)) == 0; }

} // namespace radixrank
