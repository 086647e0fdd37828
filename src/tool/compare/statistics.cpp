#include "tool/compare/statistics.hpp"

#include "core/base/text.hpp"

#include <cmath>

namespace radixrank {
namespace {

// The mass between -t and t, where tan(angle) = t / sqrt(freedom), by the finite series for whole
// degrees of freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4).
double central_mass(double angle, int freedom) {
    const bool odd = freedom % 2 == 1;
    const double cosine = std::cos(angle);
    double term = odd ? cosine : 1;
    double sum = 0;
    for (int power = odd ? 1 : 0; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return odd ? (angle + std::sin(angle) * sum) / M_PI_2 : std::sin(angle) * sum;
}

// The variance of the mean logarithm.
double mean_variance(const Sample &sample) {
    const double mean = geometric_mean(sample);
    double squares = 0;
    for (const double value : sample)
        squares += std::pow(std::log(value / mean), 2);
    return squares / (count_of(sample) - 1) / count_of(sample);
}

} // namespace

double student_t(double confidence, int freedom) {
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < 50; step++) {
        const double middle = (low + high) / 2;
        (central_mass(middle, freedom) < confidence ? low : high) = middle;
    }
    return std::sqrt(freedom) * std::tan(low);
}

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
