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

double squared_log_deviations(const Sample &sample) {
    const double mean = geometric_mean(sample);
    double sum = 0;
    for (const double value : sample)
        sum += std::pow(std::log(value / mean), 2);
    return sum;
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

std::optional<LogRatio> LogRatio::of(const Sample &numerator, const Sample &denominator) {
    if (numerator.size() < 2 || denominator.size() < 2)
        return std::nullopt;
    const auto variance_of_mean = [&](const Sample &sample) {
        return squared_log_deviations(sample) / (count_of(sample) - 1) / count_of(sample);
    };
    const double a = variance_of_mean(numerator);
    const double b = variance_of_mean(denominator);
    LogRatio ratio{.value = std::log(geometric_mean(numerator) / geometric_mean(denominator)),
                   .standard_error = std::sqrt(a + b),
                   .freedom = count_of(numerator) + count_of(denominator) - 2};
    if (a + b > 0) {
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
