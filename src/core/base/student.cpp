#include "core/base/student.hpp"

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

} // namespace radixrank
