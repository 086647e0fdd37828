// Student's test on the logarithms, for the ratio between two sets of a few noisy measurements.
#pragma once

#include <optional>
#include <vector>

namespace radixrank {

using Sample = std::vector<double>;

double geometric_mean(const Sample &sample);

// Whether each sample has its own noise, as in Welch's form of the test, or both have the same.
// That assumption finds a difference in fewer runs, and lets one sample be a single value.
enum class Noise { own, shared };

// The logarithm of a ratio of geometric means.
struct LogRatio {
    // Nothing if there are too few values to show the noise. `least_noise` is a share of a value.
    static std::optional<LogRatio> of(const Sample &numerator, const Sample &denominator,
                                      Noise noise, double least_noise = 0);

    // Half the width of the interval.
    double margin(double confidence) const;

    double value = 0;
    double standard_error = 0;
    int freedom = 0;
};

} // namespace radixrank
