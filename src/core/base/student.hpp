// Student's test on the logarithms, for the ratio between two sets of a few noisy measurements.
#pragma once

#include <optional>
#include <vector>

namespace radixrank {

using Sample = std::vector<double>;

// The t for which the distribution has `confidence` of its mass between -t and t.
double student_t(double confidence, int freedom);

double geometric_mean(const Sample &sample);

// The logarithm of a ratio of geometric means.
struct LogRatio {
    // Nothing if either has too few values to show its own noise, as Welch's form of the test
    // needs.
    static std::optional<LogRatio> of(const Sample &numerator, const Sample &denominator);

    // Half the width of the interval.
    double margin(double confidence) const;

    double value = 0;
    double standard_error = 0;
    int freedom = 0;
};

} // namespace radixrank
