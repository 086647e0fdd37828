#include "core/order/map_file.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Ints parsed(const std::string &text, int slots = 6) {
    return parse_map(text, "m", slots).ranks_by_slot();
}

TEST(MapFile, AllSpellingsAgree) {
    for (const char *text : {"0,3,4,5,1,2", "0,3-5,1-2\n", "# head\n\n0, 3 - 5, # why\n1\n2,\n",
                             "0 3-5\t1 2", "0;3;4;5;1;2;;", "\"0\",\"3-5\"\n\"1\",\"2\""})
        EXPECT_EQ(parsed(text), (Ints{0, 3, 4, 5, 1, 2})) << text;
}

TEST(MapFile, FaultsNameTheLine) {
    EXPECT_REFUSED(parsed("0-2\n\n2-5"), "m:3: rank 2 was already placed on line 1");
    EXPECT_REFUSED(parsed("0\n1-999999999999"), "m:2: there is no rank 999999999999");
    EXPECT_REFUSED(parsed("0,one"), "m:1: 'one' is not a rank");
    EXPECT_REFUSED(parsed("0,-1"), "'-1' is not a rank");
    EXPECT_REFUSED(parsed("5-0"), "backwards");
    EXPECT_REFUSED(parsed("0-2,4"),
                   "m: the map lists 4 ranks, but the job has 6; the first one missing is 3");
    EXPECT_REFUSED(parsed(""), "lists 0 ranks");
}

TEST(MapFile, ListsTheNodesAsTheLauncherDoesWhateverTheirSwitches) {
    const Placement launch{Layout(Hierarchy::parse("switch:*,node:2,core:1").fitted_to(4), 4),
                           Map({0, 3, 1, 2})};
    const Map map({0, 1, 2, 3});
    EXPECT_EQ(map_file_text(launch, map), "0,2,3,1\n");
    EXPECT_EQ(from_file_order(launch, Map({0, 2, 3, 1})), map);
}

TEST(MapFile, TheExampleTilesAGrid) {
    EXPECT_EQ(read_map_file(SOURCE_FOLDER "/config/tiles.map", 16).ranks_by_slot(),
              (Ints{0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15}));
}

} // namespace
} // namespace radixrank
