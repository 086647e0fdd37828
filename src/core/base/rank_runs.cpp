#include "core/base/rank_runs.hpp"

#include "core/base/text.hpp"

#include <algorithm>

namespace radixrank {

RankRuns::RankRuns(const std::vector<int> &ranks) : size_(count_of(ranks)) {
    for (int index = 0; index < size_;) {
        const int step = index + 1 < size_ ? ranks[index + 1] - ranks[index] : 0;
        runs_.push_back({.start = index, .first = ranks[index], .step = step});
        for (index++; index < size_ && ranks[index] - ranks[index - 1] == step;)
            index++;
    }
    runs_.shrink_to_fit();
}

int RankRuns::operator[](int index) const {
    const Run &run =
        std::upper_bound(runs_.begin(), runs_.end(), index,
                         [](int wanted, const Run &other) { return wanted < other.start; })[-1];
    return run.first + (index - run.start) * run.step;
}

std::vector<int> RankRuns::list() const {
    std::vector<int> ranks(size_);
    for (int index = 0; index < size_; index++)
        ranks[index] = (*this)[index];
    return ranks;
}

} // namespace radixrank
