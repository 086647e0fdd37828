// Permutations of 0 .. size - 1, whatever they stand for.
#pragma once

#include <numeric>
#include <vector>

namespace radixrank {

// 0, 1, ..., size - 1
inline std::vector<int> sequence(int size) {
    std::vector<int> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

// For each number, where it stands in `permutation`.
inline std::vector<int> inverse(const std::vector<int> &permutation) {
    std::vector<int> places(permutation.size());
    for (std::size_t place = 0; place < permutation.size(); place++)
        places[permutation[place]] = static_cast<int>(place);
    return places;
}

} // namespace radixrank
