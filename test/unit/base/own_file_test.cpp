#include "core/base/own_file.hpp"

#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

FileMark mark_of_run() { return FileMark::of_json("radixrank-run", 2); }

TEST(OwnFile, IsKnownByItsStartAndNotByItsName) {
    const std::pair<std::string, Origin> cases[] = {
        {"{\n  \"format\": \"radixrank-run\",\n  \"version\": 2,\n", Origin::ours},
        {R"({"format":"radixrank-run","version":1})", Origin::ours},
        {R"({"format": "radixr)", Origin::ours},
        {std::string(5000, '\0'), Origin::ours},
        {R"({"format": "radixrank-run", "version": 10})", Origin::later_release},
        {R"({"format": "radixrank-job", "version": 1})", Origin::foreign},
        {R"({"solver": "mine"})", Origin::foreign},
        {std::string(5000, '\0') + "data", Origin::foreign},
        {std::string(3 * mebibyte, '\0') + "the data of a sparse file", Origin::foreign}};
    const Scratch scratch;
    for (const auto &[text, origin] : cases) {
        const std::string path = scratch.file("run.json", text);
        EXPECT_EQ(origin_of(path, mark_of_run()), origin) << printable(text, 50);
        remove_if_ours(path, mark_of_run());
        EXPECT_EQ(path_exists(path), origin != Origin::ours) << printable(text, 50);
    }
}

TEST(OwnFile, IsNeverALinkOrAFolder) {
    const Scratch scratch;
    std::filesystem::create_symlink(scratch.file("empty", ""), scratch.path("link"));
    EXPECT_EQ(origin_of(scratch.path("link"), mark_of_run()), Origin::foreign);
    EXPECT_EQ(origin_of(scratch.path(""), mark_of_run()), Origin::foreign);
    EXPECT_EQ(origin_of(scratch.path("none"), mark_of_run()), Origin::absent);
}

TEST(OwnFile, IsScratchOnlyWithAUniqueName) {
    EXPECT_TRUE(is_scratch_name(".snapshot-" + unique_name() + "-0-1"));
    EXPECT_TRUE(is_scratch_name("job.json." + unique_name() + ".tmp"));
    for (const char *name : {".snapshot", ".snapshot-1", "restart.1.tmp", "a.1x2.tmp"})
        EXPECT_FALSE(is_scratch_name(name)) << name;
}

} // namespace
} // namespace radixrank
