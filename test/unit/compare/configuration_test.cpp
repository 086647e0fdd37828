#include "tool/compare/configuration.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::string names_in(const std::vector<Configuration> &configurations) {
    return join(configurations, "; ", [](const Configuration &one) { return one.name; });
}

LaunchSetup setup_with(const Variables &settings, const Words &line = {"true"}) {
    return {
        .launch = {line, {{"RADIXRANK_SITE_CONFIG", "none"}}}, .library = "", .settings = settings};
}

TEST(Configuration, OrdersAreReadAsAdvisePrintsThem) {
    EXPECT_EQ(names_in(parse_configurations("order node,rank")), "node,rank");
    EXPECT_EQ(names_in(parse_configurations("order grid:2x8")), "grid:2x8");
    EXPECT_EQ(names_in(parse_configurations("spread,none")), "spread; default");
    EXPECT_EQ(parse_configurations("the default").at(0).order, "none");

    const Configuration tiling = parse_configurations("2-0-1 of node:2,core_2:2,core:2").at(0);
    EXPECT_EQ(tiling.order, "2-0-1");
    EXPECT_EQ(tiling.settings.at("RADIXRANK_HIERARCHY"), "node:2,core_2:2,core:2");
    EXPECT_TRUE(tiling.changes_hierarchy());

    const Scratch scratch;
    const std::string map = scratch.file("best of all.map", "0,1\n");
    for (const std::string &text : {map, "file:" + map})
        EXPECT_EQ(parse_configurations(text).at(0).order, "file:" + map);
    EXPECT_REFUSED(parse_configurations("a map in tiles of 2 x 2"), "--output FILE");
}

TEST(Configuration, EachOrderRunsWithAndWithoutEachSetting) {
    const auto candidates = [](const char *orders, const Words &tried) {
        return with_and_without(Configuration::of("none"), parse_configurations(orders),
                                combinations_of(tried, setup_with({})));
    };
    EXPECT_EQ(names_in(candidates("default,spread", {"RADIXRANK_HSPLIT=1", "hsplit"})),
              "spread; default with hsplit; spread with hsplit");
    const auto several = candidates("default", {"reorder=cart", "reorder=graph", "--hsplit"});
    EXPECT_EQ(names_in(several),
              "default with reorder=cart; default with reorder=graph; default with hsplit; "
              "default with reorder=cart and hsplit; default with reorder=graph and hsplit");
    EXPECT_EQ(several.back().settings,
              (Variables{{"RADIXRANK_HSPLIT", "1"}, {"RADIXRANK_REORDER", "graph"}}));
}

TEST(Configuration, ASettingThatCannotBeTriedIsRefused) {
    const LaunchSetup plain = setup_with({});
    EXPECT_REFUSED(combinations_of({"colectives=all"}, plain), "Did you mean");
    EXPECT_REFUSED(combinations_of({"collectives"}, plain), "needs a value");
    EXPECT_REFUSED(combinations_of({"collectives=nothing"}, plain), "--try collectives=nothing: ");
    EXPECT_REFUSED(combinations_of({"hsplit=0"}, plain), "takes no value");
    EXPECT_REFUSED(combinations_of({"order=spread"}, plain), "--orders");
    EXPECT_REFUSED(
        combinations_of({"collectives=all"}, setup_with({{"RADIXRANK_COLLECTIVES", "all"}})),
        "the baseline has this setting too");
    EXPECT_REFUSED(
        combinations_of({"hsplit"}, setup_with({}, {"env", "RADIXRANK_HSPLIT=0", "app"})),
        "the launch line sets");
}

} // namespace
} // namespace radixrank
