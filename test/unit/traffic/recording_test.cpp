#include "core/traffic/recording.hpp"

#include "core/advice/model.hpp"
#include "core/base/file.hpp"
#include "core/traffic/workload.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Recording with_collective(const std::string &name, int ranks, double bytes, int root = 0) {
    Recording recording;
    recording.traffic.ranks = recording.collective_traffic.ranks = recording.gpu_traffic.ranks =
        ranks;
    recording.communicators = {
        {"world", 1, true, sequence(ranks), {{name, 0.5, {{root, 2, 2 * bytes}}}}}};
    return recording;
}

TEST(Recording, ComesBackAsItWasWritten) {
    const Scratch scratch;
    Recording recording = with_collective("bcast", 5, 100, 3);
    recording.traffic.flows = {{0, 4, 9007199254740991.0, 3}, {2, 1, 0, 1}};
    const Layout layout(Hierarchy::parse("*,3").fitted_to(5), 5);
    write_recording(scratch.path("rec"), recording,
                    {{layout, Map({0, 2, 4, 1, 3})}, "none", "a", "mpich", 2, 1});
    const Recording read = read_recording(scratch.path("rec"), 5);
    ASSERT_EQ(read.traffic.flows.size(), 2U);
    EXPECT_EQ(read.traffic.flows[0].bytes, 9007199254740991.0);
    EXPECT_EQ(read.traffic.flows[1].messages, 1);
    EXPECT_EQ(read.communicators.at(0).collectives.at(0).sizes.at(0).root, 3);
    EXPECT_TRUE(read.job && read.job->launch.layout.breaks() == layout.breaks() &&
                read.job->launch.map == Map({0, 2, 4, 1, 3}));

    const std::string index = read_text_file(scratch.path("rec/recording.json"), mebibyte);
    for (const auto &[sound, broken] : {std::pair{"\"root\":3", "\"root\":5"},
                                        {"[0,1,2,3,4]", "[0,1,2,3,3]"},
                                        {"[0,1,1,0,1]", "[0,1,2,0,1]"}}) {
        scratch.file("rec/recording.json", replaced(index, sound, broken));
        EXPECT_REFUSED(read_recording(scratch.path("rec"), {}), "make no sense");
    }
    scratch.file("rec/recording.json", replaced(index, "\"version\": 1", "\"version\": 2"));
    EXPECT_REFUSED(read_recording(scratch.path("rec"), {}), "a later release");
}

// For each call, in units of the operation's size.
double volume(const std::string &name, int ranks, double bytes) {
    return Workload::of(with_collective(name, ranks, bytes, ranks / 2)).flattened().bytes() / 2 /
           bytes;
}

TEST(Workload, ABroadcastCrossesNodesAsItsMpiDoes) {
    const Layout layout = layout_of("4,4");
    const LevelCosts costs = LevelCosts::usual(layout.levels());
    const auto crossings = [&](const std::string &mpi, const Order &order) {
        Recording recording = with_collective("bcast", 16, 1e6);
        recording.job = {{layout, Map::identity(16)}, "", "", mpi};
        const Workload workload = Workload::of(recording);
        return Model(workload, layout, costs).predict({layout, order}).bytes_between_nodes / 2e6;
    };
    EXPECT_EQ(crossings("mpich", Order::packed(2)), 3);
    EXPECT_EQ(crossings("mpich", Order::spread(2)), 3);
    EXPECT_EQ(crossings("openmpi", Order::packed(2)), 12);
    EXPECT_EQ(crossings("openmpi", Order::spread(2)), 3);
}

TEST(Workload, CollectivesMoveWhatTheirAlgorithmsMust) {
    for (int ranks = 2; ranks <= 20; ranks++) {
        for (const double bytes : {1e3, 1e6}) {
            EXPECT_NEAR(volume("ibcast", ranks, bytes), ranks - 1, 1e-9);
            EXPECT_NEAR(volume("reduce_init", ranks, bytes), ranks - 1, 1e-9);
            EXPECT_NEAR(volume("alltoall", ranks, bytes), (ranks - 1.0) / ranks, 1e-9);
            EXPECT_NEAR(volume("allgatherv", ranks, bytes), ranks - 1, 1e-9);
        }
        EXPECT_NEAR(volume("allreduce", ranks, 1e6), 2 * (ranks - 1), 1e-9);
    }
    EXPECT_NEAR(volume("allreduce", 16, 8), 16 * 4, 1e-9);
    EXPECT_NEAR(volume("gather", 16, 1e3), 4 / 2.0, 1e-9);
    EXPECT_NEAR(volume("reduce_scatter_block", 16, 1e3), 15, 1e-9);
}

} // namespace
} // namespace radixrank
