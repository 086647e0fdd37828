#include "core/config/config_file.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::string values_in_config(const std::string &text) {
    const ConfigFile file = ConfigFile::parse(text, "f");
    return file.problem + join(file.values, "|", [](const auto &entry) {
               return entry.first + "=" + entry.second.text;
           });
}

TEST(ConfigFile, CommentsAndStringsMayHoldAnything) {
    EXPECT_EQ(values_in_config("# job 12345678901\n// job 12345678902\nreport = \"a\\\"b\";"),
              "report=a\"b");
}

TEST(ConfigFile, ValuesBecomeTheTextOfAVariable) {
    EXPECT_EQ(values_in_config(R"(gpu = false; record = " r "; report = ""; verbose = true;)"),
              "gpu=false|record=r|verbose=true");
    EXPECT_EQ(values_in_config(R"(communicators = { call = "dup"; order = [1, 0]; };)"),
              "communicators=call=dup order=1,0 ;");
}

TEST(ConfigFile, TheFirstBadKeyIsNamed) {
    EXPECT_TRUE(starts_with(values_in_config("one = 1;\ntwo = 2;"), "f:1: one: unknown key."));
}

} // namespace
} // namespace radixrank
