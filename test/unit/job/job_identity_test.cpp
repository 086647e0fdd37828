#include "core/job/job_identity.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(JobIdentity, AnInterpretersScriptIsFoundAmongItsOptions) {
    const Scratch scratch;
    const std::string script = std::filesystem::canonical(scratch.file("run.py", ""));
    EXPECT_EQ(script_of("python3.11", {"python", "-W", "ignore", script, "x"}), script);
    EXPECT_EQ(script_of("python3", {"python", "-m", "mpi4py", script}), script);
    EXPECT_EQ(script_of("python3", {"python", "-m", "solver", script}), "solver");
    EXPECT_EQ(script_of("python3", {"python", "-msolver", script}), "solver");
    EXPECT_EQ(script_of("python3", {"python", "-", script}), "");
    const auto package = std::filesystem::canonical(scratch.file("__main__.py", "")).parent_path();
    EXPECT_EQ(script_of("python3", {"python", package, script}), package);
    EXPECT_EQ(script_of("R", {"R", "--file=" + script}), script);
    EXPECT_EQ(script_of("python3", {"python", "-c", "pass", script}), "");
    EXPECT_EQ(script_of("lmp", {"lmp", script}), "");
}

} // namespace
} // namespace radixrank
