#include "tool/compare/statistics.hpp"

#include "core/base/text.hpp"

#include <cmath>

namespace radixrank {

double quantile(Sample sample, double share) {
    std::sort(sample.begin(), sample.end());
    const double position = share * (count_of(sample) - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, sample.size() - 1);
    return sample[below] + (position - std::floor(position)) * (sample[above] - sample[below]);
}

std::optional<Ratio> ratio_of(const Sample &numerator, const Sample &denominator,
                              double confidence) {
    const auto ratio = LogRatio::of(numerator, denominator);
    if (!ratio)
        return std::nullopt;
    const double value = std::exp(ratio->value);
    const double margin = std::exp(std::min(ratio->margin(confidence), 20.0));
    return Ratio{.value = value, .low = value / margin, .high = value * margin};
}

} // namespace radixrank
