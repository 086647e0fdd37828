#include "tool/bench/benchmark.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(Benchmark, BandwidthsAreSummedUpOverTheGroups) {
    Benchmark benchmark;
    benchmark.collectives = {"alltoall"};
    benchmark.sizes = {1000};
    const std::string output =
        "a launcher's banner\n[0] radixrank-bench alltoall one 1000 1000 1e-6\n"
        "radixrank-bench alltoall all 1000 1000 1e-5\n"
        "radixrank-bench alltoall all 1000 1000 5e-6\n";
    const auto measurements = read_measurements(output, benchmark, "spread", 2);
    ASSERT_EQ(measurements.size(), 2U);
    EXPECT_DOUBLE_EQ(measurements[0].bandwidth.value, 1000);
    EXPECT_DOUBLE_EQ(measurements[1].bandwidth.value, 150);
    EXPECT_DOUBLE_EQ(measurements[1].bandwidth.low, 110);
    EXPECT_DOUBLE_EQ(measurements[1].bandwidth.high, 190);
    EXPECT_REFUSED(read_measurements(output, benchmark, "spread", 3), "gave 2 results");
}

} // namespace
} // namespace radixrank
