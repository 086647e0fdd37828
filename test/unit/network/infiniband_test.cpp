#include "core/network/infiniband.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Each device's name, and the speeds of its links.
std::string cables_in(const std::string &text) {
    return join(parse_ibnetdiscover(text, "f").devices, " | ", [](const Network::Device &device) {
        return device.name + ": " + join(device.links, ",", [](const Network::Link &link) {
                   return static_cast<int>(link.speed);
               });
    });
}

TEST(InfiniBand, EachPortOfAnAdapterIsADeviceAndEachCableCountsOnce) {
    EXPECT_EQ(cables_in("CA 1 1 0x1 4x EDR - SW 9 1 0x9 ( 'n0' - 's' )\n"
                        "SW 9 1 0x9 4x EDR - CA 1 1 0x1 ( 's' - 'n0' )\n"
                        "SW 9 2 0x9 1x QDR - CA 2 2 0x1 ( 's' - 'n0' )\n"
                        "SW 9 3 0x9 4x SDR 's'\n"),
              "n0: 100 | s: 100,8 | n0: 8");
}

TEST(InfiniBand, TablesComeFromEachFileOfAFolder) {
    const Scratch scratch;
    scratch.file("notes", "No table.\n");
    EXPECT_REFUSED(read_forwarding_tables(scratch.path(".")), "there is no forwarding table");
    for (const std::string guid : {"a", "b"})
        scratch.file(guid, "Unicast lids [0x0-0x1a] of switch Lid 9 guid 0x00" + guid +
                               " (s):\n  Lid  Out   Destination\n0x0010 007\n0x001a 012 : (n)\n");
    const auto tables = read_forwarding_tables(scratch.path("."));
    ASSERT_EQ(tables.size(), 2U);
    EXPECT_EQ(tables.at("b").ports, (std::unordered_map<int, int>{{16, 7}, {26, 12}}));
}

} // namespace
} // namespace radixrank
