// Who sends how much to whom, as a sparse matrix.
#pragma once

#include <vector>

namespace radixrank {

struct Flow {
    int from = 0;
    int to = 0;
    double bytes = 0;
    double messages = 0;
};

struct Traffic {
    // Sorts the flows by sender and receiver, and adds up those of one pair.
    void merge();
    void add(const Traffic &other);
    double bytes() const;

    int ranks = 0;
    std::vector<Flow> flows;
    bool estimated = false; // the flows are a sample, as in thinning.hpp
};

} // namespace radixrank
