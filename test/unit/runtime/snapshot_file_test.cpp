#include "runtime/record/snapshot_file.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(SnapshotFile, PartsOfAnyLengthComeBackOnceAllAreThere) {
    const Scratch scratch;
    const SnapshotFile file(scratch.path("parts"), 5);
    EXPECT_FALSE(file.write(1, "early"));
    scratch.file("parts", "");
    std::vector<std::string> written;
    for (const int length : {100000, 1, 4080, 4081, 9000})
        written.emplace_back(length, static_cast<char>('a' + written.size()));
    std::vector<std::string> read(5);
    for (const int rank : {4, 0, 3, 1, 2}) {
        EXPECT_FALSE(file.read_missing(read, 1000000));
        EXPECT_TRUE(file.write(rank, written[rank]));
    }
    EXPECT_TRUE(file.read_missing(read, 1000000));
    EXPECT_EQ(read, written);
    read.assign(5, "");
    EXPECT_THROW(file.read_missing(read, 110000), std::length_error);
}

} // namespace
} // namespace radixrank
