#include "core/recording/recording.hpp"
#include "unit/matrix/matrix_helpers.hpp"

namespace radixrank {
namespace {

// Rank 0 sends, broadcasts, puts and gets. Rank 1 only answers, and rank 2 is silent.
std::string monitoring_report(int rank) {
    const char *const traffic[] = {
        "E\t0\t1\t1000 bytes\t1 msgs sent\t0,1,0,2\nI\t0\t1\t50 bytes\t2 msgs sent\n# OSC\n"
        "S\t0\t1\t0 bytes\t1 msgs sent\nR\t0\t1\t333 bytes\t1 msgs sent\n"
        "S\t0\t2\t777 bytes\t1 msgs sent\n# COLLECTIVES\nC\t0\t1\t50 bytes\t2 msgs sent\n",
        "E\t1\t0\t7 bytes\t1 msgs sent\t1,0,0,0\n# OSC\n# COLLECTIVES\n", "# OSC\n# COLLECTIVES\n"};
    return std::string("# POINT TO POINT\n") + traffic[rank] +
           "D\tMPI_COMM_WORLD\tprocs: 0,1,2\nO2A\t" + std::to_string(rank) +
           "\t50 bytes\t1 msgs sent\n";
}

const char *const monitored_flows = "3: 0>1 1050, 0>2 777, 1>0 340";

TEST(Monitoring, CountsEachByteOnceFromJoinedFilesOrALog) {
    const std::string joined = monitoring_report(2) + monitoring_report(0) + monitoring_report(1);
    EXPECT_EQ(flows_from(joined), monitored_flows);
    EXPECT_EQ(flows_from("step 1, E 2 3\n" + joined + "done\n", 3), monitored_flows);
    EXPECT_EQ(matrix_from(joined + joined).notes, Words{"6 reports added up"});
    for (const std::string tag : {"[1,0]<stdout>:", " 2: "})
        EXPECT_EQ(flows_from(tag + replaced(joined, "\n", "\n" + tag)), monitored_flows);
    EXPECT_EQ(flows_from("E 0 1 5 bytes 1 msgs sent\nE 1 2 6 bytes 1 msgs sent\n", 4),
              "4: 0>1 5, 1>2 6");
}

TEST(Monitoring, FilesAreFoundByTheirFolderOrPrefix) {
    const Scratch scratch;
    for (int rank = 0; rank < 3; rank++)
        scratch.file("run.a." + std::to_string(rank) + ".prof", monitoring_report(rank));
    scratch.file("run.a.0.bak", monitoring_report(0));
    EXPECT_EQ(flows_text(read_recording(scratch.path(""), 3).traffic), monitored_flows);
    scratch.file("other.0.prof", monitoring_report(0));
    EXPECT_EQ(flows_text(read_recording(scratch.path("run.a"), {}).traffic), monitored_flows);
    EXPECT_REFUSED(read_recording(scratch.path(""), 3), "monitoring of several runs");
    EXPECT_REFUSED(read_recording(scratch.path("other"), 3), "of 1 of 3 ranks, and lacks rank 1");
}

TEST(Monitoring, APartOrAMixtureIsRefused) {
    const std::string first = monitoring_report(0);
    const std::string all = first + monitoring_report(1) + monitoring_report(2);
    expect_all_refused({
        {first, "Give PREFIX, or the folder"},
        {first + monitoring_report(1), "of 2 of 3 ranks, and lacks rank 2"},
        {first.substr(0, first.find("D\t")), "of 1 of 3 ranks"},
        {all, "is of 3 ranks, but there are 4 slots", 4},
        {all + "D\tMPI_COMM_WORLD\tprocs: 0,1\n", "of 2 ranks, but an earlier one is of 3"},
        {all + "E\t0\t3\t5 bytes\t1 msgs sent\n", "rank 3 is not among the 3"},
        {first + "E\t1\t0\t7 by", "m.csv:12: this line of Open MPI's monitoring is cut short"},
        {first + "E\t1\t0\t7 kB\t1 msgs sent\n", "cut short, or mixed"},
        {first + "E\t1\t0\t7 bytes\t1 msgs sent\tE\t2\t0\t7 bytes\t1 msgs sent\n",
         "mixed with another"},
        {first + "0,0,E\t1\t0\t7 bytes\t1 msgs sent\n", "mixed with another"},
        {first + "E\t1\t1000000000\t7 bytes\t1 msgs sent\n", "'1000000000' is not a rank"},
        {"# POINT TO POINT\n# OSC\n", "saw no traffic"},
    });
}

} // namespace
} // namespace radixrank
