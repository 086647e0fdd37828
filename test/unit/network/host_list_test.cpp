#include "core/network/host_list.hpp"

#include "core/network/host_names.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::string text_of_hosts(const HostList &list) {
    return join(list.hosts, " ", [](const HostList::Host &host) {
        return host.name + (host.has_stated_slots ? ":" + std::to_string(host.slots) : "");
    });
}

TEST(HostList, RangesKeepTheirPadding) {
    EXPECT_EQ(text_of_hosts(HostList::parse("r[1-2]n[09-10, 7], x r1n09")),
              "r1n09 r1n10 r1n7 r2n09 r2n10 r2n7 x");
}

TEST(HostList, SchedulersVariablesAreRead) {
    for (const char *text : {"c1 c1 c2 c2", "me@c1,me@c2", "c1/0*4+c2/0*4", "c1/0,2-3+c2/1",
                             "c1;c2", "(c1:ncpus=4:mem=8kb)+(c2:ncpus=4)"})
        EXPECT_EQ(text_of_hosts(HostList::parse(text)), "c1 c2") << text;
    for (const char *text : {"c1 2 c2 2 ", "c1:2,c2:2", "c[1-2]:2", "2*c1:2*c2", "c1:1,c2:2,c1:1"})
        EXPECT_EQ(text_of_hosts(HostList::parse(text)), "c1:2 c2:2") << text;
    EXPECT_EQ(text_of_hosts(HostList::parse("1 2")), "1 2");
}

TEST(HostList, SchedulersAndLaunchersFilesAreRead) {
    const Scratch scratch;
    const std::pair<const char *, const char *> files[] = {
        {"\xef\xbb\xbf# all\r\nc1:4\r\n\r\n c2 slots=4 max_slots=8\r\nc1\r\n", "c1:5 c2:4"},
        {"c1\nc1\nc2\nc2\n", "c1 c2"},
        {"c1 4 all.q@c1 UNDEFINED\nc2 2 all.q@c2 0,0:0,1\n", "c1:4 c2:2"},
        {"c1 4 all.q@c1 UNDEFINED\n", "c1:4"},
        {"c1 4\nc2 2\n", "c1:4 c2:2"},
        {"c1,4\nc2;2\n", "c1:4 c2:2"},
        {"c1\tSlots  =  4 # big\nc2 max_slots=8\n", "c1:4 c2"},
        {"c[1-2],c3\nc4\n", "c1 c2 c3 c4"},
        {"c1:2:ifhn=c1-ib\nc2:2 ifhn=c2-ib\n", "c1:2 c2:2"},
        {"me@c1 slots=2\n", "c1:2"},
        {"rank 0=c1 slot=0\nRank 1 = c2 slot=1:0-2\n", "c1 c2"},
        {"c1 2 c2 2\n", "c1:2 c2:2"},
        {"# all\nc1 c2 c3\n\n", "c1 c2 c3"}};
    for (const auto &[text, hosts] : files)
        EXPECT_EQ(text_of_hosts(HostList::read(scratch.file("h", text))), hosts) << text;
}

TEST(HostList, ALineThatCouldMeanTwoThingsIsRefused) {
    const Scratch scratch;
    const std::pair<const char *, const char *> files[] = {
        {"c1 c1-ib\nc2 c2-ib\n", "h:1: 'c1-ib' could be another host, or say more about 'c1'"},
        {"Our nodes\nc1\n", "h:1: 'nodes' could be another host"},
        {"c1 0,1 0 1\n", "h:1: '1' could be a host, or a second count for 'c1'"},
        {"\nrank 0=+n0 slot=0\n", "h:2: this line of a rankfile"},
        {"rank 0= slot=0\n", "h:1: this line of a rankfile"}};
    for (const auto &file : files)
        EXPECT_REFUSED(HostList::read(scratch.file("h", file.first)), file.second);
}

TEST(HostList, FaultsAndSizesPastTheLimitAreRefused) {
    const std::pair<std::string, const char *> cases[] = {
        {"n[1-999999999]", "more than 1048576 names"},
        {"n[1-999][1-999][1-999]", "more than 1048576 names"},
        {"a[1-600000],b[1-600000]", "more than 1048576 names"},
        {std::string(200, 'n') + "[1-600000]", "more than 64 MiB"},
        {std::string(256, 'n'), "is too long"},
        {"n[1-2", "do not pair up"},
        {":2", "cannot read ':2'"},
        {"c1:c2", "cannot read 'c1:c2'"},
        {"/etc/hosts", "cannot read '/etc/hosts'"},
        {"a$(reboot)", "no host name"}};
    for (const auto &item : cases)
        EXPECT_REFUSED(HostList::parse(item.first), item.second);
}

TEST(HostList, LsfsLaunchNodeHasOneSlotAndIsOneTooMany) {
    EXPECT_TRUE(HostList::parse("l 1 a 2 b 2").starts_with_launch_node(2));
    EXPECT_FALSE(HostList::parse("l 1 a 2 b 2").starts_with_launch_node(3));
    EXPECT_FALSE(HostList::parse("l,a,b").starts_with_launch_node(2));
    EXPECT_FALSE(HostList::parse("l 2 a 2 b 2").starts_with_launch_node(2));
}

// The places of `hosts` among `names`.
std::string places_among(const std::string &names, const std::string &hosts) {
    HostNames known;
    int place = 0;
    for (const auto name : words_of(names))
        known.add(name, place++);
    return join(known.devices_of(HostList::parse(hosts).names()), " ",
                [](const Ints &places) { return join(places, "+"); });
}

TEST(HostNames, AnExactNameWins) {
    EXPECT_EQ(places_among("n1.rack1 n1.rack2 n1", "N1.Rack2,n1,n1.rack1.example"), "1 2 0");
    EXPECT_EQ(places_among("192.0.2.1 192.0.2.2", "192.0.2.2,192.0.2.1"), "1 0");
    EXPECT_EQ(places_among("n1.ib.site n2.ib.site n3", "n2,n1.site,n3.site"), "1 0 2");
    EXPECT_REFUSED(places_among("192.0.2.1 192", "192.0.2.3"),
                   "'192.0.2.3' is not in this network");
    EXPECT_EQ(places_among("192.0.2.1 n1.ib.site", "n1.site,N1.site"), "1 1");
    EXPECT_REFUSED(places_among("192.0.2.1", "192"), "is not in this network");
    EXPECT_REFUSED(places_among("n1.rack1 n2.rack2", "n1.rack2"), "is not in this network");
    EXPECT_REFUSED(places_among("n1.rack1 n1.rack2", "n1"), "could be 'n1.rack1' or 'n1.rack2'");
    EXPECT_REFUSED(places_among("n1", "n1.rack1,n1.rack2"), "could both be 'n1'");
}

} // namespace
} // namespace radixrank
