#include "core/base/student.hpp"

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

// The t for which the distribution has `confidence` of its mass between -t and t.
double student_t(double confidence, int freedom) {
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < 50; step++) {
        const double middle = (low + high) / 2;
        (central_mass(middle, freedom) < confidence ? low : high) = middle;
    }
    return std::sqrt(freedom) * std::tan(low);
}

double squared_log_deviations(const Sample &sample) {
    const double mean = geometric_mean(sample);
    double sum = 0;
    for (const double value : sample)
        sum += std::pow(std::log(value / mean), 2);
    return sum;
}

} // namespace

double geometric_mean(const Sample &sample) {
    double sum = 0;
    for (const double value : sample)
        sum += std::log(value);
    return std::exp(sum / count_of(sample));
}

std::optional<LogRatio> LogRatio::of(const Sample &numerator, const Sample &denominator,
                                     Noise noise, double least_noise) {
    const int most_freedom = count_of(numerator) + count_of(denominator) - 2;
    const std::size_t fewest = noise == Noise::own ? 2 : 1;
    if (numerator.size() < fewest || denominator.size() < fewest || most_freedom < 1)
        return std::nullopt;
    const double shared_variance =
        (squared_log_deviations(numerator) + squared_log_deviations(denominator)) / most_freedom;
    const auto variance_of_mean = [&](const Sample &sample) {
        const double variance = noise == Noise::own
                                    ? squared_log_deviations(sample) / (count_of(sample) - 1)
                                    : shared_variance;
        return std::max(variance, least_noise * least_noise) / count_of(sample);
    };
    const double a = variance_of_mean(numerator);
    const double b = variance_of_mean(denominator);
    LogRatio ratio{.value = std::log(geometric_mean(numerator) / geometric_mean(denominator)),
                   .standard_error = std::sqrt(a + b),
                   .freedom = most_freedom};
    if (noise == Noise::own && a + b > 0) {
        const double freedom =
            (a + b) * (a + b) /
            (a * a / (count_of(numerator) - 1) + b * b / (count_of(denominator) - 1));
        ratio.freedom = std::max(1, static_cast<int>(freedom + 1e-9));
    }
    return ratio;
}

double LogRatio::margin(double confidence) const {
    return student_t(confidence, freedom) * standard_error;
}

} // namespace radixrank
