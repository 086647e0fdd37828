// Ratios of noisy measurements, with their confidence intervals.
#pragma once

#include "core/base/student.hpp"

namespace radixrank {

struct Ratio {
    double value = 1;
    double low = 1;
    double high = 1;

    bool above_one() const { return low > 1; }
    bool below_one() const { return high < 1; }
};

// Interpolated; `share` runs from 0 to 1.
double quantile(Sample sample, double share);

// The ratio of geometric means. Nothing unless each sample has two values.
std::optional<Ratio> ratio_of(const Sample &numerator, const Sample &denominator,
                              double confidence);

} // namespace radixrank
