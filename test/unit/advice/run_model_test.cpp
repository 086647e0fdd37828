#include "core/advice/run_summary.hpp"

#include "core/recording/channel_file.hpp"
#include "unit/helpers.hpp"

#include <map>

namespace radixrank {
namespace {

// Records a program that is written one rank's call at a time, as the recorder would.
class InventedRun {
public:
    explicit InventedRun(const std::string &hierarchy)
        : launch_{layout_of(hierarchy), Map::identity(layout_of(hierarchy).size())},
          computed_(launch_.size()), moments_(launch_.size()), traffic_{launch_.size(), {}} {}

    void compute(int rank, double seconds) { computed_[rank] += seconds; }

    void send(int from, int to, double bytes) {
        call(from, ChannelEnd::sending, to, bytes);
        traffic_.flows.push_back({from, to, bytes, 1});
    }
    void receive(int to, int from, double meanwhile = 0) {
        call(to, ChannelEnd::receiving, from, 0, meanwhile);
    }
    void message(int from, int to, double bytes) {
        send(from, to, bytes);
        receive(to, from);
    }

    void barrier() {
        for (int rank = 0; rank < launch_.size(); rank++)
            call(rank, "barrier", ChannelEnd::no_peer, 0);
        barriers_++;
    }

    // Unless `seconds` are given, it was recorded on one node, and all of its time was in MPI.
    Recording recording(double seconds = 0, double least_mpi_seconds = 1e9) const {
        const int ranks = launch_.size();
        Recording made{traffic_, {ranks, {}}, {ranks, {}}, {}, {}, ""};
        made.traffic.merge();
        made.communicators = {
            {"world", 1, true, sequence(ranks), {{"barrier", 0, {{0, barriers_, 0}}}}}};
        made.usage.computing_seconds = computed_;
        made.usage.peak_memory.assign(ranks, 1);
        made.job = {seconds > 0 ? launch_
                                : Placement{layout_of("1," + std::to_string(ranks)), launch_.map},
                    "",
                    {.program = "app"},
                    "mpich",
                    seconds > 0 ? seconds : 1e9};
        made.job->least_mpi_seconds = least_mpi_seconds;
        for (const auto &[key, counter] : counters_)
            made.channels.push_back(counter.counts());
        std::string text;
        write_channels(made.channels, [&](std::string_view piece) { text += piece; });
        made.channels = read_channels(text, "channels.csv", made);
        return made;
    }

    // Between nodes a message takes 1 ms and a link carries 1 MB/s. Inside one, all is free.
    static LevelCosts costs(bool is_measured = true) {
        return {.per_byte = {1000, 0.001},
                .per_message = {1e6, 0},
                .capacities = {.links = {1e6, 1e18}, .memory = 1e18},
                .is_measured = is_measured};
    }

    double seconds() const {
        const Recording made = recording();
        return RunModel(made, Workload::of(made), launch_, costs()).seconds_by_default();
    }

    Advice advice(const Recording &made, bool are_costs_measured = true) const {
        return advise(Workload::of(made), made, target_,
                      {.costs = costs(are_costs_measured), .effort = Effort::low});
    }

    std::string verdict(const Recording &made) const {
        return join(RunSummary{made, Workload::of(made), launch_.layout, advice(made)}.lines(),
                    "\n");
    }

private:
    void call(int rank, const std::string &name, int peer, double bytes, double meanwhile = 0) {
        ChannelCounter &counter =
            counters_
                .try_emplace({rank, name, peer},
                             ChannelEnd{.rank = rank, .call = name, .peer = peer})
                .first->second;
        const Moment start{.order = moments_[rank]++, .computed = computed_[rank]};
        compute(rank, meanwhile);
        if (counter.count(static_cast<std::uint64_t>(bytes)))
            return;
        counter.begin_stretch(static_cast<std::uint64_t>(bytes), start, rank == 0);
        counter.note_finish(start, {.order = moments_[rank]++, .computed = computed_[rank]});
    }

    Placement launch_;
    MappingTarget target_{launch_};
    std::vector<double> computed_;
    Ints moments_;
    Traffic traffic_;
    double barriers_ = 0;
    std::map<std::tuple<int, std::string, int>, ChannelCounter> counters_;
};

TEST(RunModel, MessagesThatWaitForEachOtherAddUpHoweverLongTheRun) {
    for (const int rounds : {1, 50, 10000}) {
        InventedRun run("2,1");
        for (int round = 0; round < rounds; round++) {
            run.message(0, 1, 0);
            run.message(1, 0, 0);
        }
        EXPECT_NEAR(run.seconds(), 2e-3 * rounds, 1e-9);
    }
}

TEST(RunModel, TransfersAtOneTimeShareALinkAndThoseInTurnDoNot) {
    for (const auto &[delay, seconds] : {std::pair{0.0, 2.001}, {0.5, 2.001}, {3.0, 4.001}}) {
        InventedRun run("2,2");
        run.message(0, 2, 1e6);
        run.compute(1, delay);
        run.message(1, 3, 1e6);
        EXPECT_NEAR(run.seconds(), seconds, 1e-6);
    }
}

TEST(RunModel, ComputingHidesATransferThatIsUnderWay) {
    for (const int rounds : {1, 1024}) {
        InventedRun run("2,1");
        for (int round = 0; round < rounds; round++) {
            run.send(0, 1, 9000);
            run.receive(1, 0, 0.02);
        }
        EXPECT_NEAR(run.seconds(), 0.02 * rounds, 1e-6);
    }
}

TEST(RunModel, RanksThatTakeTurnsWaitForEachOthersComputing) {
    InventedRun run("1,2");
    for (const int rank : {0, 1, 0}) {
        run.compute(rank, 1);
        run.barrier();
    }
    EXPECT_NEAR(run.seconds(), 3, 1e-6);
}

TEST(RunModel, CountsThatAreOutOfStepStopNoRank) {
    InventedRun run("1,3");
    for (int rank = 0; rank < 3; rank++) {
        run.receive(rank, (rank + 1) % 3);
        run.send(rank, (rank + 2) % 3, 8);
        run.compute(rank, 1 + rank);
    }
    EXPECT_NEAR(run.seconds(), 3, 1e-6);
}

// No stretch adds a dependency, so a long run in short can only seem better balanced than it was.
TEST(RunModel, WithoutTransferLiesBetweenTheBusiestRankAndTheTrueRun) {
    std::mt19937 random(4);
    for (int trial = 0; trial < 20; trial++) {
        InventedRun run("1,4");
        std::vector<double> now(4);
        std::vector<double> computed(4);
        const int messages = trial % 2 == 0 ? 60 : 5000;
        for (int i = 0; i < messages; i++) {
            const int from = static_cast<int>(random() % 4);
            const int to = (from + 1 + static_cast<int>(random() % 3)) % 4;
            const double seconds = 1e-3 * static_cast<double>(random() % 100);
            run.compute(from, seconds);
            run.message(from, to, 8);
            computed[from] += seconds;
            now[to] = std::max(now[to], now[from] += seconds);
        }
        const double truth = *std::max_element(now.begin(), now.end());
        EXPECT_LE(run.seconds(), truth + 1e-5);
        EXPECT_GE(run.seconds(),
                  (messages == 60 ? truth : *std::max_element(computed.begin(), computed.end())) -
                      1e-5);
    }
}

// Rank 0 sends 100 kB to rank 2, and 1 to 3, in each of ten steps. That takes 2 s across nodes.
InventedRun pairs_across_nodes(double computing, double more_of_rank_4 = 0) {
    InventedRun run("3,2");
    for (int step = 0; step < 10; step++) {
        for (int rank = 0; rank < 6; rank++)
            run.compute(rank, (computing + (rank == 4 ? more_of_rank_4 : 0)) / 10);
        run.message(0, 2, 1e5);
        run.message(1, 3, 1e5);
        run.barrier();
    }
    return run;
}

TEST(RunModel, TheSavingIsAShareOfTheWholeRun) {
    const InventedRun run = pairs_across_nodes(6);
    const Advice advice = run.advice(run.recording());
    const Saving saving = advice.saving.value_or(Saving());
    EXPECT_NEAR(saving.expected, 0.25, 0.005);
    EXPECT_EQ(saving.low, saving.high);
    EXPECT_NEAR(advice.time.value_or(TimeShares()).computing, 0.75, 0.01);
    const std::string verdict = run.verdict(run.recording());
    EXPECT_NE(verdict.find("a node's network link: the busiest, on node 0, carries 2.00 MB"),
              std::string::npos)
        << verdict;
    EXPECT_NE(verdict.find("save 25% of the run"), std::string::npos) << verdict;
}

TEST(RunModel, TransferOffTheCriticalPathSavesNothing) {
    const InventedRun run = pairs_across_nodes(1, 9);
    EXPECT_EQ(run.advice(run.recording()).saving.value_or(Saving{1}).expected, 0);
    const std::string verdict = run.verdict(run.recording());
    EXPECT_NE(verdict.find("rank 4 computes for 10.0 s, and the mean is 2.50 s"), std::string::npos)
        << verdict;
    EXPECT_NE(verdict.find("Placement will not"), std::string::npos) << verdict;
}

TEST(RunModel, UnderAssumedCostsTheRangeEndsWhereTheMeasuredTimeInMpiDoes) {
    const InventedRun run = pairs_across_nodes(6);
    const auto saving_of = [&](const Recording &made) {
        return run.advice(made, false).saving.value_or(Saving());
    };
    const Saving slow = saving_of(run.recording(24, 18));
    EXPECT_NEAR(slow.expected, 2.0 / 24, 0.005);
    EXPECT_NEAR(slow.low, 1.0 / 24, 0.005);
    EXPECT_NEAR(slow.high, 18.0 / 24, 0.02);
    EXPECT_NEAR(saving_of(run.recording(6.3, 0.3)).high, 0.3 / 6.3, 0.002);

    Recording without_channels = run.recording(24, 3);
    without_channels.channels = {};
    EXPECT_NEAR(saving_of(without_channels).high, 3.0 / 24, 0.01);
}

TEST(RunModel, ARunUnderAMapTellsWhatTheLaunchersOrderWouldHaveTaken) {
    const InventedRun run = pairs_across_nodes(6);
    Recording made = run.recording(6.03, 0.03);
    if (made.job)
        made.job->placed = Map({0, 2, 1, 3, 4, 5});
    const Advice advice = run.advice(made);
    EXPECT_NEAR(advice.saving.value_or(Saving()).expected, 0.25, 0.005);
    EXPECT_TRUE(advice.is_already_placed);
}

TEST(Advice, KeepsEachSlotsKindOfRankAndIsTheBestThatDoes) {
    std::mt19937 random(8);
    for (int trial = 0; trial < 10; trial++) {
        const Layout layout = layout_of("4,2");
        const MappingTarget target{{layout, Map::random(8, trial)}};
        const Recording matrix{random_traffic(8, 2, random), {8, {}}, {8, {}}, {}, {}, ""};
        const Ints kinds = {0, 0, 0, 0, 1, 1, 1, 1};
        const Workload workload = Workload::of(matrix);
        const AdviceOptions options{.costs = LevelCosts::parse("100,1", layout.levels()),
                                    .effort = Effort::low,
                                    .kinds = kinds};
        const RunModel model(matrix, workload, target.launch, options.costs);
        const auto keeps_kinds = [&](const Ints &ranks) {
            return std::equal(ranks.begin(), ranks.end(), target.launch.map.ranks_by_slot().begin(),
                              [&](int a, int b) { return kinds[a] == kinds[b]; });
        };
        double least = HUGE_VAL;
        Ints ranks = sequence(8);
        do
            least = keeps_kinds(ranks) ? std::min(least, model.seconds(Map(ranks))) : least;
        while (std::next_permutation(ranks.begin() + 1, ranks.end()));
        const Advice advice = advise(workload, matrix, target, options);
        for (const Candidate &candidate : advice.candidates)
            EXPECT_TRUE(keeps_kinds(candidate.map().ranks_by_slot()));
        EXPECT_LE(advice.best().run_seconds, (1 + advice.margin) * least) << trial;
    }
}

TEST(ChannelFile, ADamagedLineIsRefused) {
    const Recording made = pairs_across_nodes(1).recording();
    const std::string head = channel_file_head;
    EXPECT_EQ(read_channels(head + "5,0,receive,,0,3,0,0,7,20,,\n", "f", made).at(0).peer,
              ChannelEnd::no_peer);
    for (const char *line :
         {"6,0,send,1,0,1,8,0,0,0,1,0", "0,0,send,6,0,1,8,0,0,0,1,0", "0,0,send,,0,1,8,0,0,0,1,0",
          "0,1,bcast,,0,1,8,0,0,0,1,0", "0,0,send,1,1,1,8,0,0,0,1,0", "0,0,send,1,0,0,8,0,0,0,1,0",
          "0,0,send,1,0,1,8,0,,,1,0", "0,0,send,1,0,1,8,0,2,0,1,0", "0,0,send,1,0,1"})
        EXPECT_REFUSED(read_channels(head + line, "f", made), "f:2: this is not a stretch") << line;
}

} // namespace
} // namespace radixrank
