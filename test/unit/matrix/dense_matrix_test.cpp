#include "unit/matrix/matrix_helpers.hpp"

namespace radixrank {
namespace {

const char *const three_ranks = "3: 0>1 1000, 1>0 7, 1>2 30, 2>1 2500";

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long items take two lines
TEST(DenseMatrix, LabelsPutEachCellAtItsRanks) {
    for (const char *text :
         {",rank2,rank0,rank1\nrank1,30,7,0\nrank2,0,0,2500\nrank0,0,0,1000\n",
          ",0,1,2\n2,0,2500,0\n1,7,0,30\n0,0,1000,0\n",
          ",gpu1,gpu0,gpu2\ngpu2,2500,0,0\ngpu1,0,7,30\ngpu0,1000,0,0\n",
          "-,1.0e+00,0.0e+00,2.0e+00\n2,2500,0,0\n1,0,7,30\n0,1000,0,0\n",
          "Rank 1 Rank 0 Rank 2\nRank 2 2500 0 0\nRank 1 0 7 30\nRank 0 1000 0 0\n",
          ",n9:r2,n8:r0,n8:r1\nn8:r1,30,7,0\nn9:r2,0,0,2500\nn8:r0,0,0,1000\n",
          ",Air,Sea.1,Io\nair,0,1000,0\nsea-1,7,0,30\nio,0,2500,0\n",
          ",r2n1,r1n1,r1n2\nr2n1,0,1000,0\nr1n1,7,0,30\nr1n2,0,2500,0\n",
          "src,r0,r1,r2\n2,0,2500,0\n1,7,0,30\n0,0,1000,0\n",
          "rank,a,b,c\n0,0,1000,0\n1,7,0,30\n2,0,2500,0\n",
          "rank 0 1 2\n0 0 1000 0\n1 7 0 30\n2 0 2500 0\n",
          "Rank 0: 0 1000 0\nRank 1: 7 0 30\nRank 2: 0 2500 0\n",
          "0,0,1000,0\n1,7,0,30\n2,0,2500,0\n",
          "src 0 1 2\ndst\n0 0 7 0\n1 1000 0 2500\n2 0 30 0\n",
          ",x,x,y\nx,0,1000,0\nx,7,0,30\ny,0,2500,0\n",
          "to \\ from,0,1,2\n0,0,7,0\n1,1000,0,2500\n2,0,30,0\n",
          ",from 0,from 1,from 2\nto 0,0,7,0\nto 1,1000,0,2500\nto 2,0,30,0\n"})
        EXPECT_EQ(flows_from(text), three_ranks) << text;
}

TEST(DenseMatrix, ACommentIsNeitherAUnitNorRanks) {
    for (const std::string comment : {"# in bytes, not MB\n", "# shape 3 3\n", "# 2024 01 20\n"})
        EXPECT_EQ(flows_from(comment + "0 1000 0\n7 0 30\n0 2500 0\n"), three_ranks) << comment;
}

TEST(DenseMatrix, IsRefusedWhereItsLabelsLeaveADoubt) {
    expect_all_refused({{";n0;n1;Razem\nn0;0;5;5\nn1;7;0;7\nRazem;7;5;12\n", "or label it Total"},
                        {"to \\ from 0 1 2\n0 0 7 0\n1 1000 0 2500\n2 0 30 0\n", "this row has"},
                        {"from_node,to_node,n,nbytes\n0,1,1,5\n1,2,1,5\n2,3,1,5\n3,0,1,5\n",
                         "Name three columns"}});
}

TEST(DenseMatrix, IsReadAsToolsPrintIt) {
    for (const char *text :
         {"\"V1\" \"V2\" \"V3\"\n\"1\" 0 1000 0\n\"2\" 7 0 30\n\"3\" 0 2500 0\n",
          "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1000,0\n\"2\",7,0,30\n\"3\",0,2500,0\n",
          "Traffic from 3 ranks,,\n0,1000,0\n7,0,30\n0,2500,0\n",
          "Bytes from each rank\na - 1000 -\nb 7 - 30\nc - 2500 -\n",
          "Ranks,3,,\na,,1000,\nb,7,,30\nc,,2500,\n",
          "Bytes of each one\na b c\na 0 1000 0\nb 7 0 30\nc 0 2500 0\n",
          "Traffic matrix\nRun 12 of 30\n0 1000 0\n7 0 30\n0 2500 0\n",
          "Traffic, by rank, in all\na,b,c\n0,1000,0\n7,0,30\n0,2500,0\n",
          "Traffic,,,,\nRanks,3,,,\n,,,,\n,,a,b,c\n,a,0,1000,0\n,b,7,0,30\n,c,0,2500,0\n",
          "0,1,2,\n0,1000,0,\n7,0,30,\n0,2500,0,\n",
          "0,1000,\n7,0,30\n0,2500,0\n",
          "d0,0,1000,0\nd1,7,0,30\nd2,0,2500,0\n",
          "\t0,1000,0\n\t7,0,30\n\t0,2500,0\n",
          "```\n0,1000,0,\n% a comment\n7,0,30,\n0,2500,0,\n```\n",
          "kB;a;b;c\na;0;1;0\nb;0,007;0;0,03\nc;0;2,5;0\n",
          "   0     1   2\n0  0  1000   0\n1  7     0  30\n2  0  2500   0\n",
          "dst,0,1,2\nsrc,,,\n0,,1000.0,\n1,7.0,,30.0\n2,,2500.0,\n",
          "[[   0. 1000.    0.]\n [   7.    0.   30.]\n [   0. 2500.    0.]]\n",
          "[\n  [0, 1000, 0],\n  [7, 0, 30],\n  [0, 2500, 0]\n]\n",
          "# ,r1,r0,r2\n0,1000,0,0\n1,0,7,30\n2,2500,0,0\n",
          "sep=:\n0:1000:0\n7:0:30\n0:2500:0\n",
          "| | **0** | **1** | **2** |\n|---|--:|--:|--:|\n| 0 | - | 1,000 | - |\n"
          "| 1 | 7.0 | - | 30 |\n| 2 | - | 2,500 | - |\n",
          "Run 12\n2025-03-01 by me\n0,1000,0\n7,0,30\n0,2500,0\nWritten by a script\n",
          "0 B  1 kB  0 B\n7 B  0 B  30 bytes\n0 B  2.5kB  0 B\n",
          "Traffic (kB)\n0,1,0\n0.007,0,0.03\n0,2.500,0\n",
          "0;1.000;0\n7,0;0;30\n0;2.500;0\n",
          ",1000,\n7,,30\n,2500,\n"})
        EXPECT_EQ(flows_from(text), three_ranks) << text;
    EXPECT_EQ(flows_from(",5,\n7,,\n,9,\n"), "3: 0>1 5, 1>0 7, 2>1 9");
    EXPECT_EQ(flows_from(",5,\n,,7\n,9,\n"), "3: 0>1 5, 1>2 7, 2>1 9");
    EXPECT_EQ(flows_from("0\t1.000\n1.234.567\t0\n"), "2: 0>1 1000, 1>0 1234567");
    EXPECT_EQ(flows_from("0,1 KiB\n1.5 MiB,0\n"), "2: 0>1 1024, 1>0 1572864");
}

TEST(DenseMatrix, LabelledTotalsAreLeftOut) {
    for (const char *text :
         {"0,1,2,Total\n0,1000,0,1000\n7,0,30,37\n0,2500,0,2500\n",
          "a,0,1000,0\nb,7,0,30\nc,0,2500,0\nSum,7,3500,30\n",
          "src,0,1,2,All\n0,0,1000,0,1000\n1,7,0,30,37\n2,0,2500,0,2500\nAll,7,3500,30,3537\n",
          ",Sum,a,b,c\nGrand "
          "total,3537,7,3500,30\na,1000,0,1000,0\nb,37,7,0,30\nc,2500,0,2500,0\n"}) {
        EXPECT_EQ(flows_from(text), three_ranks) << text;
        EXPECT_TRUE(contains(matrix_from(text).notes, "totals left out")) << text;
    }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(DenseMatrix, ASquareOfNumbersMeansWhatItSays) {
    EXPECT_EQ(flows_from("0,5,0,5\n7,0,0,7\n0,0,0,0\n7,5,0,12\n"),
              "4: 0>1 5, 0>3 5, 1>0 7, 1>3 7, 3>0 7, 3>1 5, 3>3 12");
    EXPECT_EQ(flows_from("5,0,0,0\n0,0,0,0\n7,0,0,0\n0,7,0,5\n"), "4: 0>0 5, 2>0 7, 3>1 7, 3>3 5");
    EXPECT_EQ(matrix_from("0,0,1,2\n0,0,5,0\n1,7,0,9\n2,0,4,0\n").traffic.bytes(), 31);
    EXPECT_EQ(flows_from(",50,70\n50,,3\n70,4,\n"),
              "3: 0>1 50, 0>2 70, 1>0 50, 1>2 3, 2>0 70, 2>1 4");
    EXPECT_EQ(flows_from("5\n"), "1: 0>0 5");
    for (const std::string title : {"With 64 MB buffers\n", "On gb200\n"})
        EXPECT_EQ(flows_from(title + "0,5\n7,0\n"), "2: 0>1 5, 1>0 7");
}

TEST(DenseMatrix, TheSummaryTellsWhatWasDoneToIt) {
    const auto notes = [](const char *text) { return join(matrix_from(text).notes, "; "); };
    EXPECT_EQ(notes(",a,b\na,0,5\nb,7,0\n"), "");
    EXPECT_EQ(notes("Traffic in MiB\nto\\from,1,0\n0,5,\n1,0,7\n"),
              "numbers taken as MiB; put in order by its labels; its rows are the receivers; 1 "
              "blank cell taken as 0");
    EXPECT_EQ(notes(",0,1\n1,7,0\n0,0,5\n"), "put in order by its labels");
    EXPECT_EQ(notes(",a,b,c\na,,,\nb,5,,\nc,0,9,\n"), "one triangle, taken for both directions");
}

TEST(DenseMatrix, RulesAndTitlesAreNoRows) {
    for (const std::string rule : {"=====", "|:-|:-|", "```csv", "]"})
        EXPECT_EQ(flows_from("5\n" + rule + "\n"), "1: 0>0 5") << rule;
    for (const std::string title :
         {"run 12 steps\n", "Run 12 took 5 minutes on 3 nodes\n", "# r1 r0 r2\n"})
        EXPECT_EQ(flows_from(title + "who 0 1 2\n2 0 2500 0\n1 7 0 30\n0 0 1000 0\n"), three_ranks)
            << title;
    EXPECT_EQ(flows_from("\"sep=:\"\n0:5\n7:0\n"), "2: 0>1 5, 1>0 7");
    EXPECT_EQ(flows_from("rank 0 1\n0 0 5\n1 7 0\n"), "2: 0>1 5, 1>0 7");
    EXPECT_EQ(flows_from("Run 12 ranks 2\n0 5 0 0\n7 0 0 0\n0 0 0 0\n0 0 0 0\n"),
              "4: 0>1 5, 1>0 7");
}

TEST(DenseMatrix, MarksInNumbersAreReadAsTheirLocaleMeansThem) {
    const auto bytes = [](const std::string &cell) {
        return matrix_from("0;" + cell + "\n0;0\n").traffic.bytes();
    };
    for (const char *cell :
         {"1 234,5", "1\u202f234,5", "1'234.5", "1.234,5", "1,234.5", "1234,500"})
        EXPECT_EQ(bytes(cell), 1234.5) << cell;
    EXPECT_EQ(bytes("0,125"), 0.125);
    EXPECT_EQ(bytes("\u2013"), 0);
    EXPECT_EQ(flows_from("0,\"1,500\"\n7,0\n"), "2: 0>1 1500, 1>0 7");
    EXPECT_EQ(flows_from(",d1,d0\nd0,5,0\nd1,0,7\n"), "2: 0>1 5, 1>0 7");
}

TEST(DenseMatrix, AFullTriangleHoldsBothDirections) {
    const char *const both = "3: 0>1 5, 1>0 5, 1>2 9, 2>1 9";
    EXPECT_EQ(flows_from("0,5,0\n,0,9\n,,0\n"), both);
    EXPECT_EQ(flows_from(",a,b,c\na,,,\nb,5,,\nc,0,9,\n"), both);
    EXPECT_EQ(flows_from("4,5,0\n,0,9\n,,0\n"), "3: 0>0 4, 0>1 5, 1>0 5, 1>2 9, 2>1 9");
    EXPECT_EQ(flows_from("0,5\n,0\n"), "2: 0>1 5");
    EXPECT_EQ(flows_from("-,5,-\n-,-,9\n-,-,-\n"), "3: 0>1 5, 1>2 9");
}

TEST(DenseMatrix, DoubtsAreNamed) {
    expect_all_refused({
        {"r0,r2,r1\n0,1,2\n3,0,4\n5,6,0\n", "the columns are not in the order of their ranks"},
        {"r1,7,0\nr0,0,5\n", "Label the columns with their ranks too"},
        {",r0,r1\nr1,0,5\nr1,7,0\n", "two rows are labelled as 'r1'"},
        {",r0,r2\nr0,0,5\nr2,7,0\n", "no row is labelled as rank 1"},
        {",0,1,2\n0,0,5,0\n1,7,0,9\n", "m.csv: the table has 2 rows of 3 numbers"},
        {"src,r0,r1\n0,0,5\n1,7,0\n2,9,0\n", "3 rows of 2 numbers"},
        {",b,a\na,5,0\nb,0,7\n", "the rows have 'a' where the columns have 'b'"},
        {",to b,to a\nfrom A,5,0\nfrom B,0,7\n", "either could be in the order of the ranks"},
        {",1,2\n2,7,0\n1,0,5\n", "the rows are out of order, and none is labelled as rank 0"},
        {"who whom r1 r0 r2\nr0 5 0 0\nr1 0 7 0\nr2 0 0 0\n", "m.csv:2: this row has 4 cells"},
        {"0,5\n#REF!,0\n", "m.csv:2: column 1: '#REF!' is not a number"},
        {"0,5,0,1,\n7,0,0,1,\n0,0,0,1,\n1,1,1,0,\n8,6,1,3,\n", "5 rows of 4 numbers"},
        {"a,b\nc,d\n", "there is no matrix"},
        {"-\n-\n", "there is no matrix"},
        {",r1,r0\n,a,b\nr0,5,0\nr1,0,7\n", "m.csv:2: column 2: 'a' is not a number"},
        {",20,30\n20,0,5\n30,7,0\n", "no row is labelled as rank 1"},
        {",0,1,\n0,,5,5\n1,7,,7\n,7,5,12\n", "a row is labelled as '', which is no rank"},
        {",a,b,\na,0,5,5\nb,7,0,7\n,7,5,12\n", "a row is labelled as ''"},
        {",0,1,Razem\n0,0,5,5\n1,7,0,7\nRazem,7,5,12\n", "Label it with its rank, or as Total"},
        {"0,1000,0,1000\n7,0,30,37\n0,2500,0,2500\n", "Label totals as Total"},
        {"0,1000,0\n7,0,30\n0,2500,0\n7,3500,30\n", "or a table that is not square"},
        {"0,0,1,2\n0,0,5,0\n1,7,0,9\n2,0,4,0\n", "leave the corner of the labels empty", 3},
        {",,,\n5,,7,\n,9,,\n4,,,\n", "an empty row may be a gap"},
        {",n10,n8\nn10,0,5\nn8,7,0\n", "sorted as text, with 'n10' before 'n8'"},
        {"0\t1.000\n7\t0\n", "m.csv:1: column 2: '1.000' may hold a decimal mark"},
        {"0,5;1.000\n0.5;0\n", "'1.000' may hold a decimal mark"},
        {",5,,\n,,,\n7,,,\n,9,4,\n", "an empty row may be a gap"},
        {"0,5,7,1\n0,9,1\n0,1\n0\n", "also in a triangular table"},
        {"4,0,0,0\n0,9,0,0\n0,0,0,0\n", "3 rows of 4 numbers"},
    });
}

TEST(DenseMatrix, InputPastALimitIsRefused) {
    expect_all_refused({
        {std::string(40000, ',') + "1\n", "m.csv:1: this row has more than 32768 cells"},
        {",a,b\na,0,5\n" + std::string(1001, 'b') + ",7,0\n", "is too long for a label"},
        {"0,1\n1," + std::string(401, '1') + "\n", "is too long for a number"},
        {"0,1e20 TB\n1,0\n", "'1e20 TB' is too large"},
        {join(Words(20, "0,1,2,3"), "\n"), "m.csv:13: there are more rows than the 4 columns"},
    });
}

} // namespace
} // namespace radixrank
