#include "core/config/site_config.hpp"

#include "core/config/environment.hpp"
#include "core/config/site_policy.hpp"
#include "core/plan/plan.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

class SiteConfig : public testing::Test {
protected:
    // The switches hold the hosts a and c, and b and d.
    SiteConfig() {
        scratch.file("topology.conf", "SwitchName=s0 Nodes=a,c\nSwitchName=s1 Nodes=b,d\n"
                                      "SwitchName=top Switches=s[0-1]\n");
    }

    Settings with_site(const std::string &text, std::vector<std::string> entries,
                       ReadSite read_site = ReadSite::always) const {
        entries.push_back("RADIXRANK_SITE_CONFIG=" + scratch.file("site.cfg", text));
        Settings settings;
        settings.load(Environment(entries).values, read_site);
        return settings;
    }

    // Two ranks on each host.
    static Plan plan_on(const Settings &settings,
                        const std::vector<std::string> &hosts = {"a", "b", "c", "d"}) {
        Job job{.positions = {}, .programs = Ints(2 * hosts.size()), .hosts = hosts};
        for (int process = 0; process < 2 * count_of(hosts); process++)
            job.positions.push_back({process / 2, {}});
        return make_plan(settings, job);
    }

    const std::string network = R"(network = "topology.conf";)";
    const Scratch scratch;
};

TEST_F(SiteConfig, LiesBeneathTheUsersFileAndVariables) {
    const std::string own = scratch.file("job.cfg", "bcast_from = 2; reduce_from = 2;");
    const Features features = with_site("bcast_from = 1; reduce_from = 1; allreduce_from = 1;",
                                        {"RADIXRANK_CONFIG=" + own, "RADIXRANK_BCAST_FROM=3"})
                                  .features;
    EXPECT_EQ(features.collectives[collective_named("bcast")].size, 3);
    EXPECT_EQ(features.collectives[collective_named("reduce")].size, 2);
    EXPECT_EQ(features.collectives[collective_named("allreduce")].size, 1);
}

TEST_F(SiteConfig, PathsStartInItsFolderAndValuesNameTheirLine) {
    const Settings settings =
        with_site("\xef\xbb\xbf\r\ncosts = \"c.json\";\r\nNetwork = \"/n\"\r\n", {});
    EXPECT_EQ(settings.costs, scratch.path("c.json"));
    EXPECT_EQ(settings.network, "/n");
    EXPECT_EQ(settings.source("costs"),
              "site config: " + scratch.path("site.cfg") + ":2: costs = 'c.json'");
}

TEST_F(SiteConfig, NoKeyButLearnSwitchesAnythingOn) {
    std::string text;
    for (const SettingRow &row : settings_table())
        if (row.in_site_file && row.name != "learn")
            text += row.name + (row.name == "move" ? " = \"ranks\";" : " = \"1K\";");
    Settings settings = with_site(text, {});
    follow_site(settings, {{"app"}}, "");
    EXPECT_TRUE(settings.is_from_site("routes"));
    EXPECT_FALSE(needs_locations(settings));
}

TEST_F(SiteConfig, AMistakeNamesItsLineAndVoidsTheWholeFile) {
    const std::pair<std::string, const char *> cases[] = {
        {"\norder = \"spread\";", "site.cfg:2: order = 'spread': a site config cannot set this"},
        {"on_error = \"warn\";", "A site's keys are learn, move, costs, network, routes"},
        {"cost = \"c\";", "Did you mean costs?"},
        {"byprogram = 1;", "Did you mean by_program?"},
        {"costs = c;", "site.cfg:1: syntax error"},
        {"bcast_from = \"much\";", "site.cfg:1: bcast_from = 'much'"},
        {"routes = \"r\";", "site.cfg:1: routes = 'r': forwarding tables need"},
        {R"(move = "all";)", "Write none, cores, safe or ranks"},
        {R"(by_program = ("a");)", "the rule on line 1 is not in braces"},
        {R"(by_program = ({ move = "none"; });)", "needs a match"},
        {R"(by_program = ({ match = "a"; mvoe = "none"; });)", "unknown key 'mvoe'"},
        {R"(by_program = ({ match = "a"; learn = true; });)", "this is not a folder"},
        {"by_program = (\n{ match = \"a\"; move = \"no\"; });",
         "site.cfg:2: for 'a', move = 'no'"}};
    for (const auto &[text, message] : cases) {
        const Settings settings = with_site(text + R"( learn = "/f";)", {});
        EXPECT_NE(settings.site.problem.find(message), std::string::npos) << settings.site.problem;
        EXPECT_EQ(settings.values.size(), 1U) << text;
    }
}

TEST_F(SiteConfig, AJobThatAsksForNothingReadsItOnlyIfItMayLearn) {
    const auto is_read = [&](const std::string &text, const char *entry) {
        return !with_site(text + "\nbroken", {entry}, ReadSite::if_needed).site.problem.empty();
    };
    for (const char *entry : {"HOME=/", "RADIXRANK_ORDER=none", "RADIXRANK_TIMEOUT=5"})
        EXPECT_FALSE(is_read("  # learn = \"f\";", entry)) << entry;
    EXPECT_TRUE(is_read("", "RADIXRANK_HSPLIT=1"));
    EXPECT_TRUE(is_read("# a\r\nLearn = \"f\";", "HOME=/"));
    EXPECT_TRUE(is_read(std::string("\xff\xfel\0e\0a\0r\0n\0", 12), "HOME=/"));
    EXPECT_FALSE(is_read("learn = \"f\";", "RADIXRANK_ORDER=none"));
}

TEST_F(SiteConfig, NoneNamesNoFile) {
    EXPECT_EQ(site_config_path({{"site_config", {.text = "None", .source = ""}}}), "");
}

TEST_F(SiteConfig, AUsersFileCannotHaveItsRules) {
    const auto own = scratch.file("job.cfg", R"(by_program = ({ match = "a"; move = "none"; });)");
    EXPECT_REFUSED(with_site("", {"RADIXRANK_CONFIG=" + own}), "only the site config takes");
}

TEST_F(SiteConfig, ItsVariableIsNoSetting) {
    setenv("RADIXRANK_SITE_CONFIG", "a", 1);
    const Environment environment(own_entries());
    EXPECT_FALSE(has_any_variable());
    EXPECT_FALSE(has_shared_setting());
    unsetenv("RADIXRANK_SITE_CONFIG");
    EXPECT_EQ(environment.warning, "");
    EXPECT_NO_THROW(check_agreement(environment.values, {}, 1));
}

TEST_F(SiteConfig, AUserCancelsAValueAndRoutesGoWithTheirNetwork) {
    const std::string all = R"(costs = "c"; network = "n"; routes = "r";)";
    EXPECT_EQ(with_site(all, {}).routes, scratch.path("r"));
    EXPECT_EQ(with_site(all, {"RADIXRANK_COSTS=None"}).costs, "");
    for (const char *entry :
         {"RADIXRANK_ROUTES=none", "RADIXRANK_NETWORK=none", "RADIXRANK_NETWORK=mine"})
        EXPECT_EQ(with_site(all, {entry}).routes, "") << entry;
    EXPECT_REFUSED(plan_on(with_site(network, {"RADIXRANK_ROUTES=mine"}), {"a", "e"}),
                   "'e' is not in this network");
}

TEST_F(SiteConfig, ItsNetworkServesOrdersThatLeaveRoomForSwitches) {
    const std::vector<std::vector<std::string>> cases = {
        {"RADIXRANK_ORDER=packed"},
        {"RADIXRANK_ORDER=rank,node,switch"},
        {"RADIXRANK_ORDER=2-1-0"},
        {"RADIXRANK_ORDER=rank,node", "RADIXRANK_COMMUNICATORS=call=dup order=switch,node"},
        {"RADIXRANK_ORDER=packed", "RADIXRANK_HIERARCHY=switch:*,node:2,core:2"}};
    for (const auto &entries : cases)
        EXPECT_EQ(plan_on(with_site(network, entries)).ranks_by_process,
                  (Ints{0, 1, 4, 5, 2, 3, 6, 7}))
            << entries.back();
}

TEST_F(SiteConfig, ItsNetworkLeavesAPlacementThatIsSpeltOutAlone) {
    const std::string matrix = scratch.file(
        "m.mtx", "%%MatrixMarket matrix coordinate integer general\n8 8 1\n1 3 1000\n");
    const std::vector<std::vector<std::string>> cases = {
        {"RADIXRANK_ORDER=0-1"},
        {"RADIXRANK_ORDER=node,rank"},
        {"RADIXRANK_ORDER=random:3"},
        {"RADIXRANK_ORDER=file:" + scratch.file("map", "0,2,4,6,1,3,5,7")},
        {"RADIXRANK_ORDER=packed", "RADIXRANK_COMMUNICATORS=call=dup order=node,rank"},
        {"RADIXRANK_ORDER=spread", "RADIXRANK_BASE=launcher"},
        {"RADIXRANK_ORDER=1-0-2", "RADIXRANK_HIERARCHY=2,2,2"},
        {"RADIXRANK_ORDER=auto", "RADIXRANK_HIERARCHY=4,2", "RADIXRANK_PROFILE=" + matrix}};
    for (const auto &entries : cases) {
        const Plan plan = plan_on(with_site(network, entries));
        EXPECT_EQ(plan.ranks_by_process, plan_on(with_site("", entries)).ranks_by_process)
            << entries.back();
        EXPECT_NE(plan.why_not_sites_network, "") << entries.back();
    }
}

TEST_F(SiteConfig, AHostOutsideItsNetworkGetsAWarningUnlessItIsAlone) {
    const Settings settings = with_site(network, {"RADIXRANK_ORDER=packed"});
    testing::internal::CaptureStderr();
    EXPECT_EQ(plan_on(settings, {"alone"}).moved(), 0);
    EXPECT_EQ(plan_on(settings, {"a", "b", "c", "login"}).moved(), 0);
    const std::string said = testing::internal::GetCapturedStderr();
    EXPECT_NE(said.find("'login' is not in this network"), std::string::npos) << said;
    EXPECT_EQ(said.find("'alone'"), std::string::npos) << said;
}

TEST_F(SiteConfig, AMissingFileWarnsIfItIsTheSitesAndIsAnErrorIfItIsTheUsers) {
    const Settings settings =
        with_site(R"(network = "no-network"; costs = "no-costs";)", {"RADIXRANK_ORDER=spread"});
    const Layout layout = layout_of("2,2");
    testing::internal::CaptureStderr();
    EXPECT_EQ(plan_on(settings).ranks_by_process, (Ints{0, 4, 1, 5, 2, 6, 3, 7}));
    EXPECT_EQ(advice_options(settings, layout).costs.per_byte,
              LevelCosts::usual(layout.levels()).per_byte);
    const std::string said = testing::internal::GetCapturedStderr();
    for (const char *text : {"warning: going on without the site config", "no-network", "no-costs"})
        EXPECT_NE(said.find(text), std::string::npos) << said;
    EXPECT_REFUSED(advice_options(with_site("", {"RADIXRANK_COSTS=mine"}), layout), "mine");
}

} // namespace
} // namespace radixrank
