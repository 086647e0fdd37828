#include "tool/compare/selections.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Two sockets of two caches of two cores.
std::string selections_for(int ranks, int limit) {
    InspectedNode node{"n", located_cores(NodeTopology::synthetic("package:2 l3:2 core:2 pu:1"))};
    node.ranks.resize(ranks);
    return join(distinct_selections(node, 1, limit), " ");
}

TEST(Selections, OtherCoresComeBeforeTheSameInAnotherOrder) {
    EXPECT_EQ(selections_for(1, 10), "packed");
    EXPECT_EQ(selections_for(2, 10), "packed spread l3,socket,core");
    EXPECT_EQ(selections_for(4, 3), "packed spread socket,core,l3");
    EXPECT_EQ(split(selections_for(8, 10), " ").size(), 6U);
}

} // namespace
} // namespace radixrank
