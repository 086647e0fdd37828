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
          "origin id,Dest ID,Traffic (in kB)\n0,1,0.1\n1,2,0.2\n2,0,0.4\n3 rows\n",
          "dst,src,bytes,remark\n1,0,100\n2,1,200\n0,2,400\n",
          "# sorted by target and source\n0 1 100\n1 2 200\n2 0 300\n2 0 100\n",
          "step,src,dst,bytes\n1,0,1,100\n1,1,2,200\n1,2,0,400\n1,2,Sum,400\nTotal,,,700\n",
          "src,dst,MB\n0,1,0.0001\n1,2,0.0002\n2,0,0.0004\n",
          "src;dst;seconds;weight\n0;1;0.5;100,000\n1;2;0.5;200,0\n2;0;0.5;400\n",
          "Bytes from source to target\nrank0 rank1 100\nrank1 rank2 200\nrank2 rank0 400\n",
          "0\t1\t50\n0\t1\t50\n1.0\t2.0\t200\n2\t0\t300\n2\t0\t100\n2\t1\t0\n"})
        EXPECT_EQ(flows_from(text), ring_of_three) << text;
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(PairList, TheSummaryTellsWhatWasLeftOut) {
    EXPECT_EQ(matrix_from("src,dst,bytes\n0,2,100\n", 8).summary().text(),
              "Read a list of pairs: 8 ranks, 1 pair, 100 bytes; 6 ranks not in it.");
    EXPECT_EQ(join(matrix_from("src,dst,size\n0,1,5\n1,0,-\nSum,,5\n").notes, "; "),
              "bytes from the column 'size'; 1 blank cell taken as 0; totals left out");
}

TEST(PairList, ThreeRowsOfThreeNumbersAreATable) {
    const std::string text = "0,1,100\n1,2,200\n2,0,400\n";
    EXPECT_EQ(matrix_from(text).summary().text(),
              "Read a table: 3 ranks, 7 pairs, 706 bytes; if it is a list of pairs, head it with "
              "sender,receiver,bytes.");
    EXPECT_REFUSED(matrix_from(text, 4), "Head a list of pairs with sender, receiver and bytes");
    EXPECT_EQ(flows_from(text + "3,0,5\n"), "4: 0>1 100, 1>2 200, 2>0 400, 3>0 5");
}

TEST(PairList, FaultsAndDoubtsAreNamed) {
    const std::string header = "src,dst,bytes\n";
    expect_all_refused({
        {header + "1,2,5\n", "may count from 0 or from 1"},
        {header + "1,2,5\n", "may count from 0 or from 1", 4},
        {header + "1,2,5\n2,1,5\n",
         "m.csv:2: there is no rank 2 in 2 slots.\nCount the ranks from 0", 2},
        {header + "0,1000000000,5\n", "m.csv:2: there is no rank 1000000000 in 16777216 slots"},
        {header + "0,1,5\nrank1\n", "m.csv:3: this row has 1 cell"},
        {header + "0,1.5,5\n", "m.csv:2: '1.5' is not a rank"},
        {"von,nach,Bytes\n0,1,5\n1,2,5\n2,0,5\n", "no column of this list is named as the sender"},
        {"rank,src,dst,bytes\n0,0,1,5\n", "both 'rank' and 'src' could be the sender"},
        {"src,dst,avg_bytes\n0,1,5\n", "no column of this list is named as the bytes"},
        {"a,b,c\n0,1,5\n1,0,5\n1,2,5\n2,0,5\n", "Head a list of pairs with"},
        {header + "0,-1,5\n", "m.csv:2: '-1' is not a rank"},
        {header + "0,all,5\n", "'all' is not a rank"},
        {header + "0,1,5\n,2,5\n", "m.csv:3: a rank is missing"},
        {header + "0,1,1,000\n", "m.csv:2: this row has 4 cells, but the list has 3 columns"},
        {header + "0,1,5\n1,0\n", "m.csv:3: this row has 2 cells"},
        {header + "0,1,1.000\n", "'1.000' may hold a decimal mark"},
        {"src,dst,count\n0,1,5\n", "m.csv: no column of this list is named as the bytes"},
        {"src,dst,size,volume\n0,1,5,6\n", "both 'size' and 'volume' could be the bytes"},
    });
}

TEST(PairList, NothingInItsMarginIsLost) {
    const std::string comments = join(Words(1100, "# " + std::string(1000, 'x')), "\n");
    EXPECT_REFUSED(matrix_from(",src,dst,bytes\n,0,1,5\n" + comments + "\n1,0,7,9\n"),
                   "m.csv:1103: this row starts left");
}

TEST(PairList, IsReadBeyondThePreviewWithItsLineNumbers) {
    const std::string comments = join(Words(1100, "# " + std::string(1000, '.') + "x"), "\n");
    const std::string text = "src,dst,bytes\n0,1,100\n" + comments + "\n1,2,200\n2,0,400\n";
    EXPECT_EQ(flows_from(text), ring_of_three);
    EXPECT_REFUSED(matrix_from("\n" + text + "2,x,1\n"), "m.csv:1106: 'x' is not a rank");
}

} // namespace
} // namespace radixrank
