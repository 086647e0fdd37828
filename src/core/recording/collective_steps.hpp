// The messages of each step that collective_rules.cpp names.
#pragma once

#include "core/recording/collective_rules.hpp"

#include <map>

namespace radixrank {

// Calls that are alike.
struct CollectiveCalls {
    static constexpr int every_root = -1; // they are shared evenly among all roots

    std::string collective; // "bcast", or "ibcast" for the non-blocking and persistent forms
    int root = 0;
    double count = 0;
    double bytes = 0; // of the largest buffer that a member has in one call
};

struct NodeAwareCalls {
    CollectiveCalls calls;
    const NodeRule *rule;
};

// Adds up the traffic of calls among members that are numbered from 0.
class CollectiveSteps {
public:
    // If `node_aware` is given, the calls that have a NodeRule go there instead.
    CollectiveSteps(const CollectiveRules &rules, int size,
                    std::vector<NodeAwareCalls> *node_aware = nullptr);

    void add(const CollectiveCalls &calls);
    void add(CollectiveCalls calls, std::string_view steps);

    // Unmerged, and without all_pairs.
    std::vector<Flow> flows() &&;

    // What each member sends to each other one.
    const Flow &all_pairs() const { return all_pairs_; }

private:
    void add_step(std::string_view step);
    void send(int from, int to, double bytes, double messages = 1);
    template <class Parent>
    void tree(Parent parent_of);
    template <class Bytes>
    void butterfly(double handed_in, double handed_back, Bytes bytes);
    template <class Bytes>
    void shifts(int direction, Bytes bytes);
    void pieces(bool is_split);
    void mirror();
    int partaker(int number) const;

    const CollectiveRules &rules_;
    int size_;
    int power_; // of two, the largest that fits
    std::vector<NodeAwareCalls> *node_aware_;
    CollectiveCalls calls_; // of the step in hand
    int stand_in_ = 1;      // which of two neighbours takes part in a butterfly for both
    std::vector<Flow> flows_;
    std::map<int, Flow> by_offset_; // from every root
    Flow all_pairs_;
};

} // namespace radixrank
