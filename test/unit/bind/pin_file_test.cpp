#include "tool/bind/pin_file.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// H stands for this host.
std::string cpus_of_rank_1(const std::string &text) {
    const Scratch scratch;
    const PinnedNode node =
        PinnedNode::read(scratch.file("map", replaced(text, "H", this_host_name())), {.rank = 1});
    return node.cpus.at(node.slot_of(1)).text();
}

TEST(PinFile, ReadsAsPeopleWriteIt) {
    for (const char *text :
         {"0,1 # on H, CPUs 3 4,6\n", "0, 1  #on H,  cpus 3  4,6\r\n",
          "# 5,1 # on H, CPUs 0 0\n\n2 # on other, CPUs 0\n0,1 # on H, CPUs 3 4,6"})
        EXPECT_EQ(cpus_of_rank_1(text), "4,6") << text;
}

TEST(PinFile, IsRefusedIfItLeavesAnyDoubt) {
    EXPECT_REFUSED(cpus_of_rank_1("0,x,1 # on H, CPUs 0 1 2"), "is not a rank");
    EXPECT_REFUSED(cpus_of_rank_1("0,1 # on H, CPUs 0"), "a list of CPUs for each");
    EXPECT_REFUSED(cpus_of_rank_1("0 # on H, CPUs 0\n1"), "lacks its host");
    EXPECT_REFUSED(cpus_of_rank_1("0,2 # on H, CPUs 0 1"), "no line with rank 1");
    EXPECT_REFUSED(cpus_of_rank_1("1 # on H, CPUs 0\n1 # on H, CPUs 1"), "on two lines");
}

} // namespace
} // namespace radixrank
