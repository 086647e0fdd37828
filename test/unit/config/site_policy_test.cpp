#include "core/config/site_policy.hpp"

#include "core/config/environment.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

class SitePolicy : public testing::Test {
protected:
    Settings settings_for(const std::vector<Words> &programs, Words entries = {},
                          const std::string &own_order = "") const {
        entries.push_back("RADIXRANK_SITE_CONFIG=" + scratch.file("site.cfg", text));
        Settings settings;
        settings.load(Environment(entries).values, ReadSite::if_needed);
        follow_site(settings, programs, own_order);
        return settings;
    }

    // "FOLDER MOVE", or "not watched: REASON".
    std::string outcome(const std::vector<Words> &programs, const Words &entries = {},
                        const std::string &own_order = "") const {
        const Settings settings = settings_for(programs, entries, own_order);
        if (settings.learn.empty())
            return settings.unwatched ? "not watched: " + settings.unwatched->reason : "nothing";
        return settings.learn + " " + name_of(settings.limit.move);
    }

    std::string text = R"(learn = "/all"; move = "cores"; by_program = (
        { match = "gmx_old"; learn = "none"; }, { match = "gmx*"; move = "ranks"; },
        { match = "/opt/*/run.py"; move = "none"; learn = "/own"; }, { match = "*opt*"; move = "safe"; });)";
    const Scratch scratch;
};

TEST_F(SitePolicy, TheFirstRuleThatMatchesANameOrAPathWins) {
    EXPECT_EQ(outcome({{"/opt/bin/lmp"}}), "/all cores");
    EXPECT_EQ(outcome({{"/opt/bin/gmx_mpi"}}), "/all ranks");
    EXPECT_EQ(outcome({{"/opt/bin/real", "", "./gmx"}}), "/all ranks");
    EXPECT_EQ(outcome({{"/opt/bin/gmx_old"}}), "not watched: the site config excludes its program");
    EXPECT_EQ(outcome({{"/bin/python3", "/opt/a/b/run.py"}}), "/own none");
    EXPECT_EQ(outcome({{"/bin/python3", "/home/run.py"}}), "/all cores");
}

TEST_F(SitePolicy, TheMostCautiousRuleOfACoupledJobCounts) {
    EXPECT_EQ(outcome({{"gmx"}, {"lmp"}}), "/all cores");
    EXPECT_EQ(outcome({{"lmp"}, {"gmx"}}), "/all cores");
    EXPECT_EQ(outcome({{"gmx"}, {"gmx_old"}}), "not watched: the site config excludes its program");
}

TEST_F(SitePolicy, AUsersOwnSettingsWin) {
    EXPECT_EQ(outcome({{"gmx"}}, {"RADIXRANK_MOVE=none"}), "/all none");
    EXPECT_EQ(outcome({{"lmp"}}, {"RADIXRANK_MOVE=ranks"}, "a rankfile"), "/all ranks");
    EXPECT_EQ(outcome({{"gmx_old"}}, {"RADIXRANK_LEARN=/mine"}), "/mine cores");
    EXPECT_EQ(outcome({{"gmx_old"}}, {"RADIXRANK_LEARN=@site"}), "/all cores");
    EXPECT_EQ(outcome({{"lmp"}}, {"RADIXRANK_CONFIG=" + scratch.file("own", R"(move = "safe";)")}),
              "/all safe");
    for (const char *off : {"RADIXRANK_LEARN=none", "RADIXRANK_LEARN=Off", "RADIXRANK_LEARN=0",
                            "RADIXRANK_ORDER=none", "RADIXRANK_INSPECTION=i"})
        EXPECT_EQ(outcome({{"gmx"}}, {off}), "nothing") << off;
    EXPECT_EQ(outcome({{"gmx"}}, {"RADIXRANK_ORDER=spread"}),
              "not watched: its user has stated an order");
    EXPECT_EQ(outcome({{"gmx"}}, {"RADIXRANK_ORDER=spread", "RADIXRANK_PLACED=p"}),
              "not watched: its user has stated an order");
    EXPECT_EQ(outcome({{"gmx"}}, {"RADIXRANK_RECORD=r"}), "not watched: its user has recorded it");
    EXPECT_EQ(outcome({{"gmx"}}, {"RADIXRANK_ORDER=spread", "RADIXRANK_REPORT=r"}), "nothing");
}

TEST_F(SitePolicy, AJobWithAnOrderOfItsOwnIsOnlyWatched) {
    EXPECT_EQ(outcome({{"gmx"}}, {}, "a rankfile"), "/all none");
    for (const char *own : {"RADIXRANK_SELECT=spread", "RADIXRANK_REORDER=cart"})
        EXPECT_EQ(outcome({{"gmx"}}, {own}), "/all none") << own;
    EXPECT_EQ(outcome({{"gmx"}}, {"RADIXRANK_SUMMARY=1", "RADIXRANK_HIERARCHY=2,2"}), "/all ranks");
    EXPECT_EQ(outcome({{"gmx"}}, {"RADIXRANK_LEARN=/mine"}, "a rankfile"), "/mine none");
    EXPECT_EQ(outcome({{"lmp"}}, {"RADIXRANK_LEARN=/mine"}, "a rankfile"), "/mine cores");
}

TEST_F(SitePolicy, ItsLearnChangesNothingAboutWhatEndsAJob) {
    EXPECT_TRUE(settings_for({{"lmp"}}, {"RADIXRANK_SELECT=spread"}).ends_job(RR_BAD_SETTING));
}

TEST_F(SitePolicy, WithoutItsLearnOnlyUsersWhoAskLearn) {
    text = R"(move = "none"; by_program = ({ match = "lmp"; learn = "/some"; });)";
    EXPECT_EQ(outcome({{"gmx"}}), "nothing");
    EXPECT_EQ(outcome({{"lmp"}}), "/some none");
    EXPECT_EQ(outcome({{"gmx"}}, {"RADIXRANK_LEARN=@site"}), from_home("~/radixrank") + " none");
}

TEST_F(SitePolicy, APrintedRuleMatchesItsProgramAndNoOther) {
    std::mt19937 random(1);
    const std::string letters = "ab*?[]!\\\"; }{#=";
    const auto any_name = [&] {
        std::string name = "a";
        for (auto length = random() % 4; length > 0; length--)
            name += letters[random() % letters.size()];
        return name + "b";
    };
    for (int trial = 0; trial < 200; trial++) {
        const std::string name = any_name();
        const std::string other = any_name();
        text =
            R"(learn = "/f"; move = "none"; by_program = ()" + rule_text(name, Move::ranks) + ");";
        ASSERT_EQ(outcome({{name}}), "/f ranks") << text;
        ASSERT_EQ(outcome({{other}}), other == name ? "/f ranks" : "/f none") << text << other;
    }
}

} // namespace
} // namespace radixrank
