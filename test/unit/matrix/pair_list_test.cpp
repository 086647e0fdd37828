#include "unit/matrix/matrix_helpers.hpp"

namespace radixrank {
namespace {

const char *const ring_of_three = "3: 0>1 100, 1>2 200, 2>0 400";

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long items take two lines
TEST(PairList, IsReadHoweverItsColumnsAreNamed) {
    for (const char *text :
         {"sender,receiver,bytes\n0,1,100\n1,2,200\n2,0,400\n",
          "Run 12\n\nSize;Messages;To;From\n100;1;1;0\n200;5;2;1\n400;2;0;2\nTotal;;;\n",
          ",SourceRank,TargetRank,avg_bytes,total_bytes\n0,0,1,1.5,100\n1,1,2,2,200\n2,2,0,4,400\n",
          "src_host,src_rank,dst_host,dst_rank,volume\na,0,a,1,100\na,1,b,2,200\nb,2,a,0,400\n",
          "rank peer bytes_received bytes_sent\n0 1 5 100\n1 2 5 200\n2 0 5 400\n",
          "# dst src size_kB\n1 0 0.1\n2 1 0.2\n0 2 0.4\n",
          "from,to,bytes\nrank0,rank1,100 B\nrank1,rank2,200 B\nfrom,to,bytes\nrank2,rank0,400 B\n",
          "| src | dst | bytes |\n|---|---|---|\n| 0 | 1 | 100 |\n| 1 | 2 | 200 |\n| 2 | 0 | 400 "
          "|\n",
          "Bytes,von,nach\n100,0,1\n200,1,2\n400,2,0\n",
          "0 -> 1: 100\n1 -> 2: 150\n2 -> 0: 400\n1 -> 2: 50\n",
          "0\t1\t50\n0\t1\t50\n1.0\t2.0\t200\n2\t0\t300\n2\t0\t100\n2\t1\t0\n"})
        EXPECT_EQ(flows_from(text), ring_of_three) << text;
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(PairList, TheMachineTellsOfAbsentRanksAndOfCountingFromOne) {
    EXPECT_EQ(flows_from("src,dst,bytes\n1,2,100\n2,3,200\n3,1,400\n", 3), ring_of_three);
    EXPECT_EQ(matrix_from("src,dst,bytes\n0,2,100\n", 8).summary().text(),
              "Read a list of pairs: 8 ranks, 1 pair, 100 bytes; 6 ranks not in it.");
}

TEST(PairList, ThreeRowsWithoutAHeaderAreAMatrixUnlessTheyCannotBe) {
    const std::string text = "0,1,100\n1,2,200\n2,0,400\n";
    EXPECT_EQ(matrix_from(text).summary().text(),
              "Read a table: 3 ranks, 7 pairs, 706 bytes; if it is a list of pairs, head it with "
              "sender,receiver,bytes.");
    EXPECT_EQ(flows_from(text, 4), "4: 0>1 100, 1>2 200, 2>0 400");
    EXPECT_REFUSED(matrix_from("0,50,0\n7,0,9\n0,4,0\n", 4),
                   "is of 3 ranks, but there are 4 slots");
}

TEST(PairList, FaultsAndDoubtsAreNamed) {
    const std::string header = "src,dst,bytes\n";
    expect_all_refused({
        {header + "1,2,5\n", "may count from 0 or from 1"},
        {header + "1,2,5\n", "may count from 0 or from 1", 4},
        {header + "0,4,5\n", "ranks from 0 to 4, but there are 4 slots", 4},
        {header + "0,5,5\n", "m.csv:2: there is no rank 5 in 4 slots", 4},
        {header + "0,1000000000,5\n", "m.csv:2: the rank 1000000000 is too high"},
        {header + "0,-1,5\n", "m.csv:2: '-1' is not a rank"},
        {header + "0,all,5\n", "'all' is not a rank"},
        {header + "0,1,5\n,2,5\n", "m.csv:3: a rank is missing"},
        {header + "0,1,1,000\n", "m.csv:2: this row has 4 cells, but the list has 3 columns"},
        {header + "0,1,5\n1,0\n", "m.csv:3: this row has 2 cells"},
        {header + "0,1,1.000\n", "'1.000' may hold a decimal mark"},
        {"src,dst,count\n0,1,5\n", "m.csv:1: no column of this list is named as the bytes"},
        {"src,dst,size,volume\n0,1,5,6\n", "both 'size' and 'volume' could be the bytes"},
    });
}

TEST(PairList, IsReadBeyondThePreviewWithItsLineNumbers) {
    const std::string comments = join(Words(1100, "# " + std::string(1000, '.') + "x"), "\n");
    const std::string text = "src,dst,bytes\n0,1,100\n" + comments + "\n1,2,200\n2,0,400\n";
    EXPECT_EQ(flows_from(text), ring_of_three);
    EXPECT_REFUSED(matrix_from("\n" + text + "2,x,1\n"), "m.csv:1106: 'x' is not a rank");
}

} // namespace
} // namespace radixrank
