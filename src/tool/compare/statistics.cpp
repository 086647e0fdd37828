#include "tool/compare/statistics.hpp"

#include "core/base/text.hpp"

#include <cmath>

namespace radixrank {
namespace {

// The variance of the mean logarithm.
double mean_variance(const Sample &sample) {
    const double mean = geometric_mean(sample);
    double squares = 0;
    for (const double value : sample)
        squares += std::pow(std::log(value / mean), 2);
    return squares / (count_of(sample) - 1) / count_of(sample);
}

} // namespace

double geometric_mean(const Sample &sample) {
    double sum = 0;
    for (const double value : sample)
        sum += std::log(value);
    return std::exp(sum / count_of(sample));
}

double quantile(Sample sample, double share) {
    std::sort(sample.begin(), sample.end());
    const double position = share * (count_of(sample) - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, sample.size() - 1);
    return sample[below] + (position - std::floor(position)) * (sample[above] - sample[below]);
}

std::optional<Ratio> ratio_of(const Sample &numerator, const Sample &denominator,
                              double confidence) {
    if (numerator.size() < 2 || denominator.size() < 2)
        return std::nullopt;
    const double value = geometric_mean(numerator) / geometric_mean(denominator);
    const double a = mean_variance(numerator);
    const double b = mean_variance(denominator);
    if (a + b < 1e-24)
        return Ratio{value, value, value};
    const double freedom =
        (a + b) * (a + b) /
        (a * a / (count_of(numerator) - 1) + b * b / (count_of(denominator) - 1));
    const double t = student_t(confidence, std::max(1, static_cast<int>(freedom + 1e-9)));
    const double margin = std::exp(std::min(t * std::sqrt(a + b), 20.0));
    return Ratio{value, value / margin, value * margin};
}

} // namespace radixrank
