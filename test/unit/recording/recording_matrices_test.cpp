#include "core/recording/recording_matrices.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

class RecordingMatrices : public testing::Test {
protected:
    void write(const Traffic &traffic) {
        Recording recording;
        recording.traffic = traffic;
        recording.collective_traffic.ranks = recording.gpu_traffic.ranks = ranks = traffic.ranks;
        checksums = write_matrices(scratch.path(""), recording);
    }

    Traffic read_back(std::size_t most_flows = FlowCollector::most_exact_flows) const {
        Recording recording;
        recording.traffic.ranks = ranks;
        read_matrices(scratch.path(""), checksums, recording, most_flows);
        return recording.traffic;
    }

    Scratch scratch;
    Checksums checksums;
    int ranks = 0;
};

TEST_F(RecordingMatrices, HoldEmptyMessagesAndTheLargestCounts) {
    const Traffic traffic{3, {{0, 1, 0, 4}, {0, 2, 0x1p64, 0x1p65}, {1, 0, 5, 0}, {2, 1, 0, 1}}};
    write(traffic);
    const Traffic same = read_back();
    ASSERT_EQ(same.flows.size(), traffic.flows.size());
    const auto fields = [](const Flow &f) { return std::tuple(f.from, f.to, f.bytes, f.messages); };
    for (std::size_t i = 0; i < same.flows.size(); i++)
        EXPECT_EQ(fields(same.flows[i]), fields(traffic.flows[i]));
}

TEST_F(RecordingMatrices, AreThinnedAlike) {
    Traffic traffic{400, {}};
    for (int from = 0; from < 400; from++)
        for (int to = 0; to < 400; to++)
            traffic.flows.push_back({from, to, 8.0 * (1 + to), 1.0 + to});
    write(traffic);
    EXPECT_FALSE(read_back().estimated);
    const Traffic sample = read_back(10000);
    EXPECT_TRUE(sample.estimated);
    EXPECT_LE(sample.flows.size(), 5000U);
    EXPECT_NEAR(sample.bytes() / traffic.bytes(), 1, 1e-9);
    for (const Flow &flow : sample.flows)
        ASSERT_EQ(flow.bytes, 8 * flow.messages);
}

TEST_F(RecordingMatrices, AnyDamageIsToldAsSuch) {
    write({2, {{0, 1, 77, 55}}});
    const std::string text = read_text_file(scratch.path("messages.mtx"), mebibyte);
    for (const std::string &damaged : {replaced(text, "55", "56"), replaced(text, "55", "x"),
                                       replaced(text, "1 2 55\n", ""), std::string()}) {
        scratch.file("messages.mtx", damaged);
        EXPECT_REFUSED(read_back(), "messages.mtx: the file is cut short, changed") << damaged;
    }
}

TEST_F(RecordingMatrices, HaveNoLimitOnTheirLength) {
    write({2, {}});
    std::filesystem::resize_file(scratch.path("traffic.mtx"), 4096 * mebibyte);
    EXPECT_REFUSED(read_back(), "not a text file");
}

} // namespace
} // namespace radixrank
