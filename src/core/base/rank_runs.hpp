// A list of ranks, stored as runs of even steps: a world, a row or a column takes one run.
#pragma once

#include <vector>

namespace radixrank {

class RankRuns {
public:
    explicit RankRuns(const std::vector<int> &ranks);

    int size() const { return size_; }
    int run_count() const { return static_cast<int>(runs_.size()); }
    int operator[](int index) const;
    std::vector<int> list() const;

private:
    struct Run {
        int start; // its first index
        int first;
        int step;
    };

    std::vector<Run> runs_;
    int size_;
};

} // namespace radixrank
