#include "unit/matrix/matrix_helpers.hpp"

namespace radixrank {
namespace {

const char *const three_ranks = "3: 0>1 1000, 1>0 7, 1>2 30, 2>1 2500";

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long items take two lines
TEST(DenseMatrix, LabelsPutEachCellAtItsRanks) {
    for (const char *text :
         {",rank2,rank0,rank1\nrank1,30,7,0\nrank2,0,0,2500\nrank0,0,0,1000\n",
          ",1,2,3\n3,0,2500,0\n2,7,0,30\n1,0,1000,0\n",
          "Rank 1 Rank 0 Rank 2\nRank 2 2500 0 0\nRank 1 0 7 30\nRank 0 1000 0 0\n",
          ",n9:r2,n8:r0,n8:r1\nn8:r1,30,7,0\nn9:r2,0,0,2500\nn8:r0,0,0,1000\n",
          ",Io,Sea.1,air\nair,0,1000,0\nsea-1,30,0,7\nio,0,2500,0\n",
          ",a,b,c\nc,0,2500,0\nb,7,0,30\na,0,1000,0\n",
          ",x,x,y\nx,0,1000,0\nx,7,0,30\ny,0,2500,0\n",
          "to \\ from,0,1,2\n0,0,7,0\n1,1000,0,2500\n2,0,30,0\n",
          ",from 0,from 1,from 2\nto 0,0,7,0\nto 1,1000,0,2500\nto 2,0,30,0\n"})
        EXPECT_EQ(flows_from(text), three_ranks) << text;
    EXPECT_EQ(flows_from("0,0,1,2\n2,0,2500,0\n1,7,0,30\n0,0,1000,0\n", 3), three_ranks);
}

TEST(DenseMatrix, IsReadAsToolsPrintIt) {
    for (const char *text :
         {"\"V1\" \"V2\" \"V3\"\n\"1\" 0 1000 0\n\"2\" 7 0 30\n\"3\" 0 2500 0\n",
          "     [,1] [,2] [,3]\n[1,]    0 1000    0\n[2,]    7    0   30\n[3,]    0 2500    0\n",
          "   0     1   2\n0  0  1000   0\n1  7     0  30\n2  0  2500   0\n",
          "dst,0,1,2\nsrc,,,\n0,,1000.0,\n1,7.0,,30.0\n2,,2500.0,\n",
          "[[   0. 1000.    0.]\n [   7.    0.   30.]\n [   0. 2500.    0.]]\n",
          "[\n  [0, 1000, 0],\n  [7, 0, 30],\n  [0, 2500, 0]\n]\n",
          "# ,r1,r0,r2\n0,1000,0,0\n1,0,7,30\n2,2500,0,0\n", "sep=:\n0:1000:0\n7:0:30\n0:2500:0\n",
          "| | **0** | **1** | **2** |\n|---|--:|--:|--:|\n| 0 | - | 1,000 | - |\n"
          "| 1 | 7.0 | - | 30 |\n| 2 | - | 2,500 | - |\n",
          "Run 12\n2025-03-01 by me\n0,1000,0\n7,0,30\n0,2500,0\nWritten by a script\n",
          "0 B  1 kB  0 B\n7 B  0 B  30 bytes\n0 B  2.5kB  0 B\n",
          "Traffic (kB)\n0,1,0\n0.007,0,0.03\n0,2.500,0\n", "0;1.000;0\n7,0;0;30\n0;2.500;0\n",
          ",1000,\n7,,30\n,2500,\n"})
        EXPECT_EQ(flows_from(text), three_ranks) << text;
    EXPECT_EQ(flows_from(",5,\n7,,\n,9,\n"), "3: 0>1 5, 1>0 7, 2>1 9");
    EXPECT_EQ(flows_from(",5,\n,,7\n,9,\n"), "3: 0>1 5, 1>2 7, 2>1 9");
    EXPECT_EQ(flows_from("0\t1.000\n1.234.567\t0\n"), "2: 0>1 1000, 1>0 1234567");
    EXPECT_EQ(flows_from("0,1 KiB\n1.5 MiB,0\n"), "2: 0>1 1024, 1>0 1572864");
}

TEST(DenseMatrix, TotalsAreLeftOut) {
    for (const char *text :
         {"0,1000,0,1000\n7,0,30,37\n0,2500,0,2500\n", "0,1000,0\n7,0,30\n0,2500,0\n7,3500,30\n",
          "0,1000,0,1000\n7,0,30,37\n0,2500,0,2500\n7,3500,30,3537\n",
          "0,1000,0,1000\n7,0,30,37\n0,2500,0,2500\n7,3500,30,\n",
          "src,0,1,2,All\n0,0,1000,0,1000\n1,7,0,30,37\n2,0,2500,0,2500\nAll,7,3500,30,3537\n",
          ",Sum,a,b,c\nGrand total,3537,7,3500,30\na,1000,0,1000,0\nb,37,7,0,30\nc,2500,0,2500,0\n",
          ",0,1,2,Gesamt\n0,0,1000,0,1000\n1,7,0,30,37\n2,0,2500,0,2500\n"}) {
        EXPECT_EQ(flows_from(text), three_ranks) << text;
        EXPECT_TRUE(contains(matrix_from(text).notes, "totals left out")) << text;
    }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(DenseMatrix, TrafficThatResemblesTotalsOrLabelsIsKept) {
    EXPECT_EQ(matrix_from("0,1,1\n1,0,1\n1,1,2\n").traffic.ranks, 3);
    EXPECT_EQ(matrix_from("0,5,0,0,5\n5,0,0,0,5\n0,0,0,5,5\n0,0,5,0,5\n5,5,5,5,0\n").traffic.ranks,
              5);
    EXPECT_EQ(matrix_from("0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0\n").traffic.ranks, 4);
    EXPECT_EQ(matrix_from(",1,2,3\n1,,1,2\n2,1,,1\n3,2,1,\n", 4).traffic.bytes(), 20);
    EXPECT_EQ(flows_from("With 64 MB buffers\n0,5\n7,0\n"), "2: 0>1 5, 1>0 7");
}

TEST(DenseMatrix, AFullTriangleHoldsBothDirections) {
    const char *const both = "3: 0>1 5, 1>0 5, 1>2 9, 2>1 9";
    EXPECT_EQ(flows_from("0,5,0\n,0,9\n,,0\n"), both);
    EXPECT_EQ(flows_from(",a,b,c\na,,,\nb,5,,\nc,0,9,\n"), both);
    EXPECT_EQ(flows_from("-,5,-\n-,-,9\n-,-,-\n"), "3: 0>1 5, 1>2 9");
}

TEST(DenseMatrix, DoubtsAreNamed) {
    expect_all_refused({
        {"r0,r2,r1\n0,1,2\n3,0,4\n5,6,0\n", "the columns are not in the order of their ranks"},
        {"r1,7,0\nr0,0,5\n", "Label the columns with their ranks too"},
        {",r0,r1\nr1,0,5\nr1,7,0\n", "two rows are labelled as 'r1'"},
        {",r0,r2\nr0,0,5\nr2,7,0\n", "no row is labelled as rank 1"},
        {",0,1,2\n0,0,5,0\n1,7,0,9\n", "'2' has a column but no row"},
        {",a,b\na,0,5\nc,7,0\n", "the column 'b' has no row of its own name"},
        {",a0b1,a1b0\na0b1,0,5\na1b0,7,0\n", "either number in a label such as 'a0b1'"},
        {",n10,n8\nn10,0,5\nn8,7,0\n", "sorted as text, with 'n10' before 'n8'"},
        {"0,0,1,2\n0,0,5,0\n1,7,0,9\n2,0,4,0\n", "may be the ranks' numbers, or traffic"},
        {"0\t1.000\n7\t0\n", "m.csv:1: column 2: '1.000' may hold a decimal mark"},
        {"0,5;1.000\n0.5;0\n", "'1.000' may hold a decimal mark"},
        {",5,,\n,,,\n7,,,\n,9,4,\n", "an empty row may be a gap"},
        {"0\n5,0\n7,9,0\n", "also in a triangular table"},
        {"4,0,0,0\n0,9,0,0\n0,0,0,0\n", "3 rows of 4 numbers"},
        {"5,0,0,0\n0,0,0,0\n7,0,0,0\n0,7,0,5\n", "rows seem to run from the bottom up"},
    });
}

TEST(DenseMatrix, InputPastALimitIsRefused) {
    expect_all_refused({
        {std::string(40000, ',') + "1\n", "m.csv:1: this row has more than 32768 cells"},
        {",a,b\na,0,5\n" + std::string(1001, 'b') + ",7,0\n", "is too long for a label"},
        {"0,1\n1," + std::string(401, '1') + "\n", "is too long for a number"},
        {"0,1e20 TB\n1,0\n", "'1e20 TB' is too large"},
        {join(Words(20, "0,1,2,3"), "\n"), "m.csv:14: there are more rows than the 4 columns"},
    });
}

} // namespace
} // namespace radixrank
