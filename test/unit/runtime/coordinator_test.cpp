#include "runtime/startup/coordinator.hpp"

#include "core/base/file.hpp"
#include "core/plan/job_layout.hpp"
#include "core/plan/report.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Rank 0's part in the start-up of six ranks that go round two hosts.
class Startup : public testing::Test {
protected:
    Startup() : infos(6), probes(6) {
        for (int rank = 0; rank < 6; rank++)
            infos[rank].host = rank % 2 == 0 ? "a" : "b";
    }

    // Returns what it says.
    std::string run(const std::map<std::string, std::string> &settings) {
        const auto serialized = [](const auto &items) {
            std::vector<std::string> all;
            for (const auto &item : items)
                all.push_back(item.serialize());
            return all;
        };
        for (const auto &[name, value] : settings)
            setenv(variable_of(name).c_str(), value.c_str(), 1);
        testing::internal::CaptureStderr();
        Coordinator coordinator({.linked = false, .in_session = false, .layout_only = false});
        coordinator.load_settings();
        instructions = coordinator.register_processes(serialized(infos));
        if (instructions.front().probe)
            coordinator.locate(serialized(probes));
        assignments = coordinator.decide({});
        job_layout = coordinator.job_layout();
        recording = coordinator.recording_plan();
        records = coordinator.settings().features.record;
        judges_bindings = coordinator.selection().judges_bindings;
        for (const auto &setting : settings)
            unsetenv(variable_of(setting.first).c_str());
        return testing::internal::GetCapturedStderr();
    }

    std::string each(int RankAssignment::*field) const {
        return join(assignments, ",", [&](const auto &assignment) { return assignment.*field; });
    }

    std::vector<ProcessInfo> infos;
    std::vector<NodeProbe> probes;
    std::vector<Instruction> instructions;
    std::vector<RankAssignment> assignments;
    std::string job_layout;
    RecordingPlan recording;
    bool records = false;
    bool judges_bindings = false;
};

TEST_F(Startup, EachRankGetsItsNewRankAndTheLayout) {
    EXPECT_EQ(run({{"order", "packed"}}), "");
    EXPECT_EQ(each(&RankAssignment::rank), "0,3,1,4,2,5");
    EXPECT_EQ(join(instructions, "", [](const Instruction &i) { return i.leads_node; }), "110000");
    const JobLayout job(job_layout);
    EXPECT_EQ(describe(job.layout().levels()), "node:2,rank:3");
    EXPECT_EQ(job.launch().map.ranks_by_slot(), (Ints{0, 2, 4, 1, 3, 5}));
    EXPECT_EQ(job.member_around(4, 0), std::pair(3, 6));
}

TEST_F(Startup, WithNothingToPlaceNoNodeIsProbedAndNoLayoutIsSent) {
    EXPECT_EQ(run({{"order", "none"}}), "");
    EXPECT_FALSE(instructions.front().probe || assignments.front().reorder);
    EXPECT_EQ(job_layout, "");
}

TEST_F(Startup, ASummaryAloneRecordsWithNoFolder) {
    EXPECT_EQ(run({{"summary", "1"}, {"apart", "0,5"}}), "");
    EXPECT_TRUE(records && recording.summary && assignments.front().has_layout);
    EXPECT_EQ(recording.folder + recording.snapshots.folder + recording.run_path, "");
    EXPECT_EQ(recording.snapshots.first_seconds, 0);
    EXPECT_EQ(recording.advice_options.costs.per_byte.size(), 2U);
    EXPECT_EQ(recording.advice_options.apart, (Ints{0, 5}));
}

TEST_F(Startup, TheNodesBindingFaultsAreAddedUp) {
    probes[0].faults = {0, 3, 0};
    probes[1].faults = {2, 1, 0};
    run({{"summary", "1"}, {"hierarchy", "3,2"}});
    EXPECT_TRUE(judges_bindings);
    EXPECT_EQ(join(recording.binding_faults, ",", [](const auto &fault) { return fault.ranks; }),
              "2,4");
    run({{"summary", "1"}, {"hierarchy", "3,2"}, {"base", "launcher"}});
    EXPECT_TRUE(records && recording.binding_faults.empty());
}

TEST_F(Startup, MachinesThatShareANameAreDifferentNodes) {
    infos[2].boot = "another";
    run({{"order", "packed"}});
    EXPECT_EQ(join(instructions, "", [](const Instruction &i) { return i.node; }), "012101");
}

TEST_F(Startup, OneRanksFailureEndsAllWithOneMessage) {
    probes[3].error = probes[5].error = "no hwloc.";
    probes[3].exit_status = probes[5].exit_status = 1;
    EXPECT_EQ(run({{"order", "packed"}}), "radixrank: b: no hwloc.\n");
    EXPECT_EQ(each(&RankAssignment::exit_status), "1,1,1,1,1,1");
}

TEST_F(Startup, AFailureBeforeAnyRankIsKnownRemovesAnOlderReport) {
    const Scratch scratch;
    write_file(scratch.path("r"), "older");
    setenv("RADIXRANK_REPORT", scratch.path("r").c_str(), 1);
    Coordinator({.linked = false, .in_session = false, .layout_only = false})
        .withdraw_report("memory ran out.");
    unsetenv("RADIXRANK_REPORT");
    EXPECT_FALSE(std::filesystem::exists(scratch.path("r")));
}

TEST_F(Startup, UnderWarnTheJobGoesOnAndTheReportSaysWhy) {
    const Scratch scratch;
    const std::string said =
        run({{"order", "0-0"}, {"on_error", "warn"}, {"report", scratch.path("r")}});
    EXPECT_NE(said.find("The job goes on"), std::string::npos) << said;
    EXPECT_EQ(each(&RankAssignment::exit_status), "0,0,0,0,0,0");
    EXPECT_FALSE(assignments.front().reorder);
    const Report report = read_report(scratch.path("r"));
    EXPECT_NE(report.error.find("not a permutation"), std::string::npos);
    EXPECT_EQ(report.placement.map, report.launch().map);
}

} // namespace
} // namespace radixrank
