#include "core/matrix/traffic.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(Traffic, AddingSumsEachPairInAnyOrder) {
    Traffic traffic{3, {{1, 2, 4, 1}, {0, 1, 1, 1}}};
    traffic.add(
        {3, {{0, 1, 10, 2}, {2, 0, 7, 0}, {1, 2, 20, 0}, {0, 0, 5, 0}, {2, 0, 1, 1}}, true});
    const auto text = [](const Flow &f) {
        return join(Ints{f.from, f.to, static_cast<int>(f.bytes), static_cast<int>(f.messages)},
                    ",");
    };
    EXPECT_EQ(join(traffic.flows, " ", text), "0,0,5,0 0,1,11,3 1,2,24,1 2,0,8,1");
    EXPECT_TRUE(traffic.estimated);
}

} // namespace
} // namespace radixrank
