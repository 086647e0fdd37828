#include "core/recording/recording.hpp"

#include "core/advice/level_totals.hpp"
#include "core/base/file.hpp"
#include "core/recording/workload.hpp"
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
    recording.phase_traffic = {{5, {{0, 4, 1, 2}}}, {5, {}}};
    recording.main_phase = recording.communicators[0].collectives[0].phase = 1;
    recording.usage = {.computing_seconds = {1, 2, 3, 4, 0.5},
                       .peak_memory = {5, 6, 7, 8, 9},
                       .file_bytes = {0, 0, 1e12, 0, 0}};
    const Layout layout(Hierarchy::parse("*,3").fitted_to(5), 5);
    write_recording(scratch.path("rec"), recording,
                    {{layout, Map({0, 2, 4, 1, 3})}, "none", {.program = "a"}, "mpich", 2, 1});
    const Recording read = read_recording(scratch.path("rec"), 5);
    ASSERT_EQ(read.traffic.flows.size(), 2U);
    EXPECT_EQ(read.traffic.flows[0].bytes, 9007199254740991.0);
    EXPECT_EQ(read.traffic.flows[1].messages, 1);
    EXPECT_EQ(read.communicators.at(0).collectives.at(0).sizes.at(0).root, 3);
    EXPECT_TRUE(read.job && read.job->launch.layout.breaks() == layout.breaks() &&
                read.job->launch.map == Map({0, 2, 4, 1, 3}));

    EXPECT_EQ(std::tie(read.usage.computing_seconds, read.usage.peak_memory, read.usage.file_bytes),
              std::tie(recording.usage.computing_seconds, recording.usage.peak_memory,
                       recording.usage.file_bytes));
    const auto phases = Workload::of(read).phases;
    EXPECT_EQ(phases.at(0).pairs.bytes(), 1);
    EXPECT_EQ(phases.at(1).pairs.flows.at(0).bytes, 9007199254740990.0);
    EXPECT_EQ(phases.at(1).groups.size(), 1U); // the broadcast

    const std::string index = read_text_file(scratch.path("rec/recording.json"), mebibyte);
    for (const auto &[sound, broken] : {std::pair{"\"root\":3", "\"root\":5"},
                                        {"\"phase\":1", "\"phase\":2"},
                                        {"\"main_phase\": 1", "\"main_phase\": 2"},
                                        {"[5,6,7,8,9]", "[5,6,7,8]"},
                                        {"[0,1,2,3,4]", "[0,1,2,3,3]"},
                                        {"[0,1,1,0,1]", "[0,1,2,0,1]"}}) {
        scratch.file("rec/recording.json", replaced(index, sound, broken));
        EXPECT_REFUSED(read_recording(scratch.path("rec"), {}), "make no sense");
    }
    scratch.file("rec/recording.json", replaced(index, "\"version\": 2", "\"version\": 3"));
    EXPECT_REFUSED(read_recording(scratch.path("rec"), {}), "a later release");
    scratch.file("rec/recording.json", index);
    scratch.file("rec/phases.csv", "phase,sender,receiver,bytes,messages\n");
    EXPECT_REFUSED(read_recording(scratch.path("rec"), {}), "phases.csv: the file is cut short");
}

TEST(Recording, OfVersion1IsOnePhase) {
    for (const auto &[name, bytes] :
         {std::pair{"ring-recording", 24.0 * 136}, {"recording", 4 * 4.8e6}}) {
        const Workload workload = Workload::of(
            read_recording(SOURCE_FOLDER "/test/released/24e80d6/" + std::string(name), {}));
        EXPECT_EQ(workload.phases.size(), 1U);
        EXPECT_EQ(workload.flattened().bytes(), bytes);
    }
}

// For each call, in units of the operation's size.
double volume(const std::string &name, int ranks, double bytes) {
    return Workload::of(with_collective(name, ranks, bytes, ranks / 2)).flattened().bytes() / 2 /
           bytes;
}

TEST(Workload, ABroadcastCrossesNodesAsItsMpiDoes) {
    const Layout layout = layout_of("4,4");

    const auto crossings = [&](const std::string &mpi, const Order &order) {
        Recording recording = with_collective("bcast", 16, 1e5);
        recording.job = {{layout, Map::identity(16)}, "", {}, mpi};
        const Workload workload = Workload::of(recording);
        return LevelTotals::of(workload, layout, {layout, order}).bytes_between_nodes / 2e5;
    };
    EXPECT_EQ(crossings("mpich", Order::packed(2)), 3);
    EXPECT_EQ(crossings("mpich", Order::spread(2)), 3);
    EXPECT_EQ(crossings("openmpi", Order::packed(2)), 12);
    EXPECT_EQ(crossings("openmpi", Order::spread(2)), 3);
}

TEST(Workload, AGatherFromEveryRootLeavesEachRankAFewPeers) {
    const auto gathers = [](int ranks, int first_root, int roots) {
        Recording recording = with_collective("gather", ranks, 0);
        auto &sizes = recording.communicators[0].collectives[0].sizes;
        sizes.clear();
        for (int root = first_root; root < first_root + roots; root++)
            sizes.push_back({.root = root, .calls = 1, .bytes = 1e6});
        return Workload::of(recording).flattened();
    };
    const Traffic averaged = gathers(100, 0, 100);
    Traffic exact = gathers(100, 0, 50);
    exact.add(gathers(100, 50, 50));
    ASSERT_EQ(averaged.flows.size(), exact.flows.size());
    for (std::size_t i = 0; i < exact.flows.size(); i++)
        ASSERT_NEAR(averaged.flows[i].bytes / exact.flows[i].bytes, 1, 1e-9);
    EXPECT_EQ(gathers(10240, 0, 10240).flows.size(), 10240U * 14);
}

TEST(Workload, OpenMpiChangesItsAlgorithmsAt32Ranks) {
    const auto peers_of_rank_0 = [](const std::string &name, int ranks) {
        Recording recording = with_collective(name, ranks, 1e7);
        recording.job = {{layout_of("1"), Map::identity(1)}, "", {}, "openmpi"};
        Ints peers;
        for (const Flow &flow : Workload::of(recording).flattened().flows)
            if (flow.from == 0)
                peers.push_back(flow.to);
        return peers;
    };
    EXPECT_EQ(peers_of_rank_0("allgather", 16), (Ints{1, 2, 4, 8}));
    EXPECT_EQ(peers_of_rank_0("allgather", 32), Ints{1});
    EXPECT_EQ(peers_of_rank_0("bcast", 32), (Ints{1, 2, 3, 4, 8, 12, 16}));
}

TEST(Workload, CollectivesMoveWhatTheirAlgorithmsMust) {
    for (int ranks = 2; ranks <= 20; ranks++) {
        EXPECT_NEAR(volume("ibcast", ranks, 1e3), ranks - 1, 1e-9);
        EXPECT_NEAR(volume("reduce_init", ranks, 1e3), ranks - 1, 1e-9);
        EXPECT_NEAR(volume("alltoall", ranks, 1e6), (ranks - 1.0) / ranks, 1e-9);
        for (const double bytes : {1e3, 1e6})
            EXPECT_NEAR(volume("allgatherv", ranks, bytes), ranks - 1, 1e-9);
        EXPECT_NEAR(volume("allreduce", ranks, 1e6), 2 * (ranks - 1), 1e-9);
    }
    EXPECT_NEAR(volume("allreduce", 16, 8), 16 * 4, 1e-9);
    EXPECT_NEAR(volume("gather", 16, 1e3), 4 / 2.0, 1e-9);
    EXPECT_NEAR(volume("reduce_scatter_block", 16, 1e3), 15, 1e-9);
}

} // namespace
} // namespace radixrank
