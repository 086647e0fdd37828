#include "core/base/file.hpp"
#include "core/config/environment.hpp"
#include "core/config/settings.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Settings loaded(const std::vector<std::string> &entries) {
    Settings settings;
    settings.load(Environment(entries).values);
    return settings;
}

Settings from_file(const std::string &text) {
    const Scratch scratch;
    return loaded({"RADIXRANK_CONFIG=" + scratch.file("job.cfg", text)});
}

TEST(Settings, FilesAsPeopleSaveThemAgree) {
    for (const char *text :
         {R"(order = "1-0-2"; verbose = 1;)", "order = [1, 0, 2]\nverbose = true # no line end",
          "\xef\xbb\xbfORDER: (1, 0, 2);\r\n\r\nVerbose = \"Yes\";\r\nreport = \"\";\r\n",
          R"(/* 12345678901 "@include */ version = 1; order = " 1,0,2 "; verbose = TRUE;)"}) {
        const Settings settings = from_file(text);
        EXPECT_EQ(settings.order.indices, (Ints{1, 0, 2})) << text;
        EXPECT_TRUE(settings.verbose) << text;
    }
}

TEST(Settings, AStoredFileWithTheKeyProgramsOpens) {
    testing::internal::CaptureStderr();
    for (const std::string value : {"arguments", "executable"})
        EXPECT_TRUE(from_file("programs = \"" + value + "\"; verbose = 1;").verbose);
    const std::string said = testing::internal::GetCapturedStderr();
    EXPECT_EQ(split(said, "\n").size(), 3U) << said;
    EXPECT_NE(said.find("job.cfg:1: programs is ignored"), std::string::npos) << said;
}

TEST(Settings, FaultsInAFileNameTheLine) {
    const std::pair<const char *, const char *> cases[] = {
        {"\norder = 1-0-2;", "job.cfg:2: syntax error"},
        {"\n\nordr = \"spread\";", "job.cfg:3: ordr: unknown key.\nDid you mean order?"},
        {"radixrank_order = 1;", "Did you mean order?"},
        {"\nhierarchy = [4294967298, 2];", "job.cfg:2: the number 4294967298 is too large"},
        {"\nhierarchy = [2, 0];", "job.cfg:2: hierarchy = '2,0': a level cannot have 0"},
        {"order = { a = 1; };", "job.cfg:1: order: the value is not a string"},
        {"verbose = 1;\nVERBOSE = 0;", "job.cfg:2: verbose: it is set twice"},
        {"verbose = 1;\n\"order = 1;", "job.cfg:2: a quote or comment"},
        {"verbose = 1;\n/* order = 1;", "job.cfg:2: a quote or comment"},
        {"@include \"/\"", "job.cfg:1: @include is not supported"},
        {"config = \"other.cfg\";", "Set RADIXRANK_CONFIG instead"},
        {"version = 2;", "reads version 1"}};
    for (const auto &bad : cases)
        EXPECT_REFUSED(from_file(bad.first), bad.second) << bad.first;
}

TEST(Settings, AFileWithABadKeyStillSaysWhatToDoOnError) {
    const Scratch scratch;
    const auto path = scratch.file("job.cfg", R"(ordr = 1; on_error = "warn";)");
    Settings settings;
    EXPECT_REFUSED(settings.load(Environment({"RADIXRANK_CONFIG=" + path}).values), "unknown key");
    EXPECT_FALSE(settings.ends_job(RR_BAD_SETTING));
}

TEST(Settings, OnlyWhatIsStatedMayEndAJob) {
    // Whether a bad setting does, and whether a job that cannot be served does.
    const std::pair<const char *, const char *> cases[] = {
        {"VERBOSE=1", "10"},
        {"SUMMARY=1", "00"},
        {"SUMMARY=0", "10"},
        {"SUMMARY=1 RECORD=f", "11"},
        {"LEARN=f", "00"},
        {"LEARN=f COLLECTIVES=all", "00"},
        {"LEARN=f ON_ERROR=abort", "11"},
        {"LEARN=f ORDER=spread", "11"},
        {"RECORD=f", "11"},
        {"RECORD=none GPU=0", "10"},
        {"ORDER=spread ON_ERROR=warn", "00"},
        {"ORDER=None RECORD=f ON_ERROR=abort", "00"}};
    for (const auto &[text, expected] : cases) {
        Words entries;
        for (const auto word : words_of(text))
            entries.push_back("RADIXRANK_" + std::string(word));
        const Settings settings = loaded(entries);
        EXPECT_EQ(std::to_string(settings.ends_job(RR_BAD_SETTING)) +
                      std::to_string(settings.ends_job(RR_CANNOT_SERVE)),
                  expected)
            << text;
    }
}

TEST(Settings, ASummaryInAFileEndsNoJobByItself) {
    EXPECT_FALSE(from_file("summary = 1;").ends_job(RR_CANNOT_SERVE));
    EXPECT_TRUE(from_file(R"(summary = 1; order = "spread";)").ends_job(RR_CANNOT_SERVE));
}

TEST(Settings, BadValuesNameTheirVariable) {
    EXPECT_REFUSED(loaded({"RADIXRANK_BASE=slot"}), "RADIXRANK_BASE=slot: unknown value");
    EXPECT_REFUSED(loaded({"RADIXRANK_ON_ERROR=ignore"}), "Write abort or warn");
    EXPECT_REFUSED(loaded({"RADIXRANK_MOVE=all"}), "Write none, cores, safe or ranks");
    EXPECT_REFUSED(loaded({"RADIXRANK_VERBOSE=loud"}), "Write 1 or 0");
    EXPECT_REFUSED(loaded({"RADIXRANK_TIMEOUT=5s"}), "with no unit");
}

TEST(Settings, AreCheckedTogether) {
    EXPECT_REFUSED(loaded({"RADIXRANK_ORDER=auto"}), "RADIXRANK_ORDER=auto: it needs a recording");
    EXPECT_REFUSED(loaded({"RADIXRANK_ROUTES=r"}), "RADIXRANK_ROUTES=r: forwarding tables need");
}

TEST(Settings, EachCollectiveHasItsOwnSize) {
    const Features features = loaded({"RADIXRANK_REDUCE_FROM=3K"}).features;
    EXPECT_EQ(features.collectives[collective_named("reduce")].size, 3072);
    EXPECT_EQ(features.collectives[collective_named("bcast")].size, 32768);
    EXPECT_REFUSED(loaded({"RADIXRANK_NEIGHBOR_UP_TO=65K"}), "64 KiB or less");
}

TEST(Settings, AreAllInTheManual) {
    for (const char *page : {"/docs/settings.md", "/docs/man/radixrank.7"}) {
        const std::string text = read_text_file(std::string(SOURCE_FOLDER) + page, mebibyte);
        for (const SettingRow &row : settings_table())
            EXPECT_NE(text.find(upper(row.name)), std::string::npos) << page << ": " << row.name;
    }
}

TEST(Environment, StraysWarnAndEmptyValuesAreUnset) {
    const Environment environment({"radixrank_order=spread", "RADIXRANK_BASE= ", "HOME=/"});
    EXPECT_TRUE(environment.values.empty());
    EXPECT_NE(environment.warning.find("Did you mean RADIXRANK_ORDER?"), std::string::npos);
}

TEST(Environment, OnlySharedSettingsMustAgree) {
    const Values first = Environment({"RADIXRANK_ORDER=spread", "RADIXRANK_REPORT=a"}).values;
    EXPECT_NO_THROW(check_agreement(first, Environment({"RADIXRANK_ORDER=spread"}).values, 1));
    EXPECT_REFUSED(check_agreement(first, {}, 3), "'spread' on rank 0 and unset on rank 3");
}

} // namespace
} // namespace radixrank
