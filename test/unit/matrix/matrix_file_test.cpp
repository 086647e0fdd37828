#include "core/matrix/matrix_file.hpp"

#include "core/matrix/matrix_market.hpp"
#include "unit/matrix/matrix_helpers.hpp"

namespace radixrank {
namespace {

std::string read(const std::string &text, std::optional<int> ranks = {}) {
    const Scratch scratch;
    std::string out;
    write_matrix_market(read_matrix(scratch.file("m.csv", text), ranks).traffic, &Flow::bytes, "",
                        [&](std::string_view piece) { out += piece; });
    return out.substr(out.find("\n% \n") + 4);
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long items take two lines
TEST(MatrixFile, FilesAsPeopleSaveThemAgree) {
    for (const char *text :
         {"0,1000000,0\n7,0,0\n0,2500,0\n", "\357\273\2770;1e6;0\r\n7;0;0\r\n\r\n0;2,5E+03;0",
          "  0 1000000   0 \n7 0 0 \n0 2500.0 0 \n", "0\t1.0D6\t0\n7\t0\t0\n0\t2 500\t0\n",
          "Bytes sent, run 12\n\nto 0,to 1,to 2\n0,\"1,000,000\",0\n7,0,0\n0,\"2,500\",0\n,,\n",
          ",0,1,2\n0,0,1000000,0\n1,7,0,0\n2,0,2500,0\n", "0,1,2\n0,1000000,0\n7,0,0\n0,2500,0\n",
          ",0,1000000,0\n,7,0,0\n,0,2500,0\n", "from;0;1;2\n0;0;1000000;0\n1;7;0;0\n2;0;2500;0\n",
          "# a comment\n;a;b;c\na;0;1.000.000;0\nb;7;0;0\nc;0;2.500,00;0\n",
          "%%MatrixMarket matrix coordinate real general\n%\n\n3 3 4\n3 2 2.5e3\n1 2 "
          "1e6\n2\t1\t3\n2 1 4\n",
          "%%matrixmarket MATRIX array integer general\n3 3\n0\n7\n0\n1000000\n0\n2500\n0\n0\n0\n"})
        EXPECT_EQ(read(text), "3 3 3\n1 2 1000000\n2 1 7\n3 2 2500\n") << text;
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(MatrixFile, ASymmetricOneHoldsBothDirections) {
    EXPECT_EQ(read("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n"),
              "2 2 3\n1 2 1\n2 1 1\n2 2 1\n");
    EXPECT_EQ(read("%%MatrixMarket matrix array real symmetric\n2 2\n0\n5\n1\n"),
              "2 2 3\n1 2 5\n2 1 5\n2 2 1\n");
}

TEST(MatrixFile, ZerosAreNoPairsAndSumsMayPass64Bits) {
    const std::string text = "%%MatrixMarket matrix array real general\n2 2\n0\n1e20\n0\n0\n";
    EXPECT_EQ(matrix_from(text).summary().pairs, 1);
    EXPECT_EQ(read(text), "2 2 1\n2 1 100000000000000000000\n");
}

TEST(MatrixFile, FaultsNameTheLineAndTheCause) {
    const std::string banner = "%%MatrixMarket matrix coordinate integer general\n";
    const std::pair<std::string, const char *> cases[] = {
        {"0,1\n-2,0\n", "m.csv:2: column 1: '-2' is negative"},
        {"0,1\n2,lots\n", "m.csv:2: column 2: 'lots' is not a number"},
        {"0,nan,0\n2,0,0\n0,0,0\n", "m.csv:1: column 2: 'nan' is not a number"},
        {"x,7,0\n2,0,0\n0,0,0\n", "m.csv:1: column 1: 'x' is not a number"},
        {"0,1\n#N/A,0\n", "m.csv:2: column 1: '#N/A' is not a number"},
        {",5,1\n2,0,0\n0,0,0\n", "no row is labelled as rank 1"},
        {"0,1,2,3\n2,0\n", "m.csv:2: this row has 2 cells, but one above it has 4"},
        {"5,1,2,0\n2,0,4,0\n", "2 rows of 4 numbers"},
        {"0;1,500\n2;0\n", "m.csv:1: column 2: '1,500' may hold a decimal mark"},
        {"\n", "there is no matrix"},
        {banner, "m.csv: the file ends before the matrix's size"},
        {banner + "2 2\n", "m.csv:2: this is not the matrix's size"},
        {banner + "2 2 1\n1 2 1e25\n", "m.csv:3: '1e25' is too large"},
        {"%%MatrixMarket matrix array pattern general\n", "m.csv:1: this kind"},
        {banner + "2 3 0\n", "m.csv:2: the matrix is 2 x 3"},
        {banner + "99999999999 99999999999 1\n1 1 1\n",
         "m.csv:2: the matrix claims 99999999999 rows"},
        {banner + "4 4 999999999999\n", "m.csv:2: the header claims more entries"},
        {banner + "2 2 2\n1 2 5\n", "ends after 1 of 2 entries"},
        {banner + "2 2 1\n1 2 5\n2 1 5\n", "m.csv:4: there are more entries"},
        {banner + "2 2 1\n0 1 5\n", "m.csv:3: '0' is not a row or column"},
        {"%%MatrixMarket matrix coordinate complex general\n", "m.csv:1: this kind"}};
    for (const auto &item : cases)
        EXPECT_REFUSED(read(item.first), item.second) << item.first;
    EXPECT_REFUSED(read("0,1\n1,0\n", 4), "2 rows of 2 numbers, but there are 4 slots");
}

TEST(MatrixFile, OneOverTheLimitIsRefusedUnread) {
    const Scratch scratch;
    std::filesystem::resize_file(scratch.file("m.csv", ""), longest_matrix_file + 1);
    EXPECT_REFUSED(read_matrix(scratch.path("m.csv"), {}), "limit of 1024 MiB");
}

TEST(MatrixFile, RecordedApplicationsHaveTheRanksInTheirNames) {
    if (shared_files("comm").empty())
        GTEST_SKIP() << "the recorded matrices are not here";
    for (const auto &path : shared_files("comm")) {
        const std::string name = std::filesystem::path(path).filename();
        const int ranks = std::stoi(name.substr(name.find_first_of("123456789")));
        EXPECT_GT(read_matrix(path, ranks).traffic.bytes(), 1e8) << path;
    }
}

} // namespace
} // namespace radixrank
