#include "core/network/congestion.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Three nodes on one switch. The link down to the last is half as fast.
Routes star_with_a_slow_link() {
    return {.uplinks = {0, 1, 2},
            .heads = {0, 0, 0, -1, -1, -1},
            .slownesses = {1, 1, 1, 1, 1, 2},
            .next = {3, 4, 5}};
}

TEST(Congestion, IsHigherOnASlowLink) {
    const Congestion load = congestion_of(star_with_a_slow_link(), {3, {{0, 2, 10, 0}}});
    EXPECT_EQ(std::tuple(load.hop_bytes, load.maximum, load.mean, load.variance),
              std::tuple(20, 20, 15, 25));
}

TEST(Congestion, AProposalMayUnloadTheBusiestLinkAndIsThenForgotten) {
    const Routes routes = star_with_a_slow_link();
    LinkLoads loads(routes);
    loads.change(0, 2, 10);
    loads.change(1, 0, 3);
    EXPECT_EQ(loads.commit().maximum, 20);
    loads.change(0, 2, -10);
    EXPECT_EQ(loads.discard().maximum, 3);
    EXPECT_EQ(loads.discard().maximum, 20);
}

} // namespace
} // namespace radixrank
