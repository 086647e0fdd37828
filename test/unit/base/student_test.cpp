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

TEST(LogRatio, AQuietSampleSaysNothingOfTheOthersNoise) {
    EXPECT_EQ(LogRatio::of({1, 2, 3}, {1, 1, 1}).value_or(LogRatio()).freedom, 2);
    EXPECT_FALSE(LogRatio::of({1, 2}, {1}));
}

} // namespace
} // namespace radixrank
