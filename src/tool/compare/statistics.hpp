// Ratios of noisy measurements, with their confidence intervals.
#pragma once

#include "core/base/student.hpp"

#include <optional>
#include <vector>

namespace radixrank {

using Sample = std::vector<double>;

struct Ratio {
    double value = 1;
    double low = 1;
    double high = 1;

    bool above_one() const { return low > 1; }
    bool below_one() const { return high < 1; }
};

double geometric_mean(const Sample &sample);

// Interpolated; `share` runs from 0 to 1.
double quantile(Sample sample, double share);

// The ratio of geometric means, with Welch's interval on the logarithms. Nothing unless each
// sample has two values.
std::optional<Ratio> ratio_of(const Sample &numerator, const Sample &denominator,
                              double confidence);

} // namespace radixrank
