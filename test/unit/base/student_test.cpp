#include "core/base/student.hpp"

#include "unit/helpers.hpp"

#include <cmath>

namespace radixrank {
namespace {

TEST(LogRatio, MarginsMatchTheTables) {
    const auto t = [](double confidence, int freedom) {
        return LogRatio{.standard_error = 1, .freedom = freedom}.margin(confidence);
    };
    EXPECT_NEAR(t(0.95, 1), 12.706, 1e-3);
    EXPECT_NEAR(t(0.95, 4), 2.776, 1e-3);
    EXPECT_NEAR(t(0.99, 7), 3.499, 1e-3);
}

TEST(LogRatio, ASingleValueTakesTheOtherSamplesNoise) {
    const auto ratio =
        LogRatio::of({std::exp(1), std::exp(3)}, {1}, Noise::shared).value_or(LogRatio());
    EXPECT_NEAR(ratio.value, 2, 1e-12);
    EXPECT_NEAR(ratio.standard_error, std::sqrt(3), 1e-12);
    EXPECT_EQ(ratio.freedom, 1);
    EXPECT_FALSE(LogRatio::of({2}, {1}, Noise::shared));
    EXPECT_FALSE(LogRatio::of({1, 2}, {1}, Noise::own));
    EXPECT_FALSE(LogRatio::of({1, 2, 3}, {}, Noise::shared));
}

TEST(LogRatio, AQuietSampleSaysNothingOfTheOthersOwnNoise) {
    const auto freedom = [](Noise noise) {
        return LogRatio::of({1, 2, 3}, {1, 1, 1}, noise).value_or(LogRatio()).freedom;
    };
    EXPECT_EQ(freedom(Noise::own), 2);
    EXPECT_EQ(freedom(Noise::shared), 4);
}

TEST(LogRatio, EqualValuesStillHaveTheLeastNoise) {
    EXPECT_NEAR(
        LogRatio::of({2, 2}, {1, 1}, Noise::shared, 0.1).value_or(LogRatio()).standard_error, 0.1,
        1e-12);
}

} // namespace
} // namespace radixrank
