#include "core/order/order_spec.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::string resolved(const std::string &order, const std::string &hierarchy = "2,2,4") {
    return OrderSpec::parse(order).resolve(layout_of(hierarchy).levels()).text();
}

TEST(OrderSpec, AllSpellingsAgree) {
    for (const char *text : {"1-0-2", "1,0,2", "[1, 0, 2]", " 1 0 2\r", "socket,node,core",
                             "Package-Host-Core", "socket,node,rank", "socket,node"})
        EXPECT_EQ(resolved(text), "1-0-2") << text;
    EXPECT_EQ(resolved("SPREAD"), "0-1-2");
    EXPECT_EQ(resolved("packed"), "2-1-0");
}

TEST(OrderSpec, ArgumentsKeepTheirText) {
    EXPECT_EQ(OrderSpec::parse("File: My Maps/a:b,c").path, "My Maps/a:b,c");
    EXPECT_EQ(OrderSpec::parse("random:18446744073709551615").seed, UINT64_MAX);
}

TEST(OrderSpec, ALevelThatTheMachineLacksIsSkipped) {
    EXPECT_EQ(resolved("l3,socket,switch,node,numa,core"), "1-0-2");
}

TEST(OrderSpec, ALevelThatIsNotNamedCountsAsPartOfTheNextInnerOne) {
    const std::string deep = "node:2,socket:2,numa:2,core:2";
    const auto map = [](const std::string &order, const std::string &hierarchy) {
        const Layout layout = layout_of(hierarchy);
        return Map(layout, OrderSpec::parse(order).resolve(layout.levels()));
    };
    for (const char *order : {"socket,node,core", "core,node,socket", "node,core,socket"})
        EXPECT_EQ(map(order, deep), map(order, "2,2,4")) << order;
    EXPECT_EQ(resolved("numa,core", deep), "2-1-3-0");
}

TEST(OrderSpec, InventedLevelsGoByTheirNames) {
    EXPECT_EQ(resolved("half,node,core", "node:2,half:2,core:2"), "1-0-2");
}

TEST(OrderSpec, BadTextNamesItsFault) {
    const std::pair<const char *, const char *> cases[] = {{"0-0-1", "comes twice"},
                                                           {"1-2-3", "out of range"},
                                                           {"0-1", "has 2 levels"},
                                                           {"-1,0,1", "empty"},
                                                           {"0,node,2", "mixes"},
                                                           {"node,host", "twice"},
                                                           {"sprad", "Did you mean spread"},
                                                           {"random", "seed"},
                                                           {"random:-1", "seed"},
                                                           {"file:", "file:PATH"},
                                                           {"ranks.map", "file:PATH"},
                                                           {"99999999999", "no level"}};
    for (const auto &bad : cases)
        EXPECT_REFUSED(resolved(bad.first), bad.second) << bad.first;
    EXPECT_REFUSED(resolved("node,core", "2,2,2,2"), "have no names");
}

TEST(OrderByNames, AlternatesWhereAnUnnamedLevelIsUneven) {
    std::mt19937 random(1);
    const Layout whole = layout_of("socket:2,l3:3,core:4");
    for (int trial = 0; trial < 100; trial++) {
        Ints slots = {0, 12};
        for (int slot = 0; slot < whole.size(); slot++)
            if (slot % 12 != 0 && random() % 3 != 0)
                slots.push_back(slot);
        std::sort(slots.begin(), slots.end());
        const Layout layout = whole.restricted_to(slots);
        const Ints by_rank = map_of(OrderSpec::parse("socket,core"), layout).slots_by_rank();
        const int second = layout.starts(0)[1];
        for (int rank = 0; rank < 2 * std::min(second, layout.size() - second); rank++)
            ASSERT_EQ(by_rank[rank], rank % 2 * second + rank / 2) << join(slots, ",");
    }
}

} // namespace
} // namespace radixrank
