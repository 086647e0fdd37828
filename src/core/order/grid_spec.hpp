// The extents of a grid as a user writes them, such as 16x8x8 or 16x*x*.
#pragma once

#include <string_view>
#include <vector>

namespace radixrank {

// Ascending, from 1 to `number`.
std::vector<int> divisors_of(int number);

// `count` factors of `number`, largest first, as MPICH's MPI_Dims_create chooses them: the largest
// and the smallest are as close as they can be, and then the smaller ones are as large.
std::vector<int> balanced_factors(int number, int count);

class GridSpec {
public:
    static constexpr int most_axes = 16;

    static GridSpec parse(std::string_view text);

    bool fits(int ranks) const;

    // The extents, slowest first, with each * filled in. Throws unless it fits.
    std::vector<int> fitted_to(int ranks) const;

private:
    static constexpr int open = 0; // the extent of a *

    std::vector<int> extents_;
    int product_ = 1; // of those that are stated
};

} // namespace radixrank
