#include "core/plan/report.hpp"
#include "tool/draw/machine_picture.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Report two_hosts() {
    const Layout layout({{2, "node", {"node"}}, {2, "rank", {"rank"}}}, 3);
    return {.placement = {layout, Map({0, 2, 1})},
            .processes = {{"a<\"b", "0", 0}, {"a<\"b", "1", 1}, {"c", "0-3", 2}},
            .requested = "spread",
            .order = {0, 1},
            .base = "slots"};
}

TEST(Report, AFileGivesBackWhatWasWritten) {
    const Scratch scratch;
    const Report report = read_report(scratch.file("r", to_json(two_hosts())));
    EXPECT_EQ(to_json(report), to_json(two_hosts()));
    EXPECT_EQ(report.placement.map, Map(report.placement.layout, Order::spread(2)));
}

TEST(Report, DamageIsRefused) {
    const Scratch scratch;
    const std::pair<const char *, const char *> edits[] = {{"[1,0]", "[0,0]"},
                                                           {"[1,0]", "[7,0]"},
                                                           {"[1,0]", "[1]"},
                                                           {"\"rank\":2", "\"rank\":1"},
                                                           {"\"host\"", "\"h\""}};
    for (const auto &edit : edits)
        EXPECT_REFUSED(
            read_report(scratch.file("r", replaced(to_json(two_hosts()), edit.first, edit.second))),
            "/r: ")
            << edit.second;
    EXPECT_REFUSED(read_report(scratch.file("r", std::string(100000, '['))),
                   "not a radixrank-report");
}

TEST(Report, ItsPictureNamesTheHostsAsText) {
    const Report report = two_hosts();
    const MachinePicture picture{.title = "t",
                                 .placement = report.placement,
                                 .group_size = 2,
                                 .shown = 3,
                                 .hosts = {"a<\"b", "a<\"b", "c"}};
    EXPECT_EQ(picture.terminal(false), "t\n\na<\"b  | 0a 2b\nc     | 1a\n");
    EXPECT_NE(picture.svg().find(">a&lt;\"b</text>"), std::string::npos);
}

} // namespace
} // namespace radixrank
