#include "tool/place/launch_line.hpp"

#include "core/base/file.hpp"
#include "tool/place/node_options.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Words words_in(const std::string &text) {
    const auto words = words_of(text);
    return {words.begin(), words.end()};
}

// Without what places the ranks, and with P for each program.
std::string skeleton_of(const std::string &text) {
    LaunchLine line(words_in(text));
    EXPECT_EQ(join(line.words(), " "), text);
    line.remove(&OptionSyntax::placing);
    line.remove(&OptionSyntax::placing_flags);
    line.replace_programs({"P"});
    return join(line.words(), " ");
}

TEST(LaunchLine, FindsEachProgramAndThePlacingOptions) {
    const std::pair<const char *, const char *> cases[] = {
        {"mpiexec -n 4 true -n 5 --bind-to x", "mpiexec -n 4 P"},
        {"timeout 9 mpirun --oversubscribe --map-by true -np 2 true",
         "timeout 9 mpirun --oversubscribe -np 2 P"},
        {"mpirun --mca plm_rsh_agent true -x sh --unknown 3 -pernode sh a",
         "mpirun --mca plm_rsh_agent true -x sh --unknown 3 P"},
        {"mpiexec -genv A true -env B=1 -ppn 2 -l true", "mpiexec -genv A true -env B=1 -l P"},
        {"mpiexec -H a -n 1 true x : -host=b -n 2 sh", "mpiexec -n 1 P : -n 2 P"},
        {"salloc -N 2 srun -N2 -n16 -J true -u --cpu-bind=cores -m cyclic env A=1 sh",
         "salloc -N 2 srun -n16 -J true -u P"},
        {"flux start flux run -N4 --taskmap=cyclic -o true true",
         "flux start flux run -N4 -o true P"},
        {"srun env A=1 /x/radixrank bind --gpu -- app -- b",
         "srun env A=1 /x/radixrank bind --gpu -- P"}};
    for (const auto &[text, skeleton] : cases)
        EXPECT_EQ(skeleton_of(text), skeleton);
}

TEST(LaunchLine, NeverTakesAProgramForAnOptionsValue) {
    const Scratch scratch;
    std::filesystem::permissions(scratch.file("only", ""), std::filesystem::perms::owner_all);
    for (const std::string start : {"srun -D ", "mpiexec -wdir "})
        EXPECT_EQ(skeleton_of(start + scratch.path("") + " --unknown ./only true"),
                  start + scratch.path("") + " --unknown P");
    for (const char *text : {"mpiexec --unknown ./elsewhere true", "srun -l elsewhere true"})
        EXPECT_REFUSED(LaunchLine(words_in(text)), "there is no program") << text;
}

TEST(LaunchLine, RefusesWhatItCannotSeeInto) {
    EXPECT_REFUSED(LaunchLine(words_in("sh job.sh")), "names no launcher");
    EXPECT_REFUSED(LaunchLine(words_in("flux submit true")), "names no launcher");
    EXPECT_REFUSED(LaunchLine(words_in("mpirun --app true")), "are in the file");
    EXPECT_REFUSED(LaunchLine(words_in("srun -n 2 --multi-prog true")), "are in the file");
    EXPECT_REFUSED(LaunchLine(words_in("srun -n 1 true : -n 1 true")), "heterogeneous");
    for (const char *text :
         {"mpiexec -n", "mpiexec -n 2", "mpiexec -n 2 true :", "mpiexec -n 2 ./absent true"})
        EXPECT_REFUSED(LaunchLine(words_in(text)), "no program") << text;
}

TEST(NodeOptions, SrunGetsAPlaneWhereThatGivesTheMapAndElseAHostFile) {
    const Scratch scratch;
    const auto placed = [&](const std::string &launcher, const std::string &hosts) {
        LaunchLine line(words_in("srun -N 2 true"));
        Variables environment = {{"SLURM_NNODES", "2"}};
        place_on_nodes({.node_names = words_in("a a b b"), .launcher = launcher}, words_in(hosts),
                       scratch.path("hosts"), line, environment);
        EXPECT_EQ(environment.count("SLURM_NNODES"), 0U);
        return join(line.words(), " ");
    };
    EXPECT_NE(placed("srun", "a b a b").find("--distribution=plane=1 -n 4 env"), std::string::npos);
    for (const char *hosts : {"b a b a", "a b b a"}) {
        EXPECT_EQ(placed("srun", hosts),
                  "srun --cpu-bind=none --distribution=arbitrary -n 4 env SLURM_NNODES=2 true");
        EXPECT_EQ(words_in(replaced(read_system_file(scratch.path("hosts")), "\n", " ")),
                  words_in(hosts));
    }
    EXPECT_REFUSED(placed("PALS", "a b a b"), "Use the preload");
}

TEST(NodeOptions, AMappingThatTheLaunchCannotReadIsRefused) {
    const Scratch scratch;
    Survey survey{.launcher = "srun", .uses_pmi = true};
    Words spread;
    for (int rank = 0; rank < 256; rank++) {
        survey.node_names.emplace_back(rank < 128 ? "a" : "b");
        spread.emplace_back(rank % 2 == 0 ? "a" : "b");
    }
    LaunchLine line(words_in("srun true"));
    Variables environment;
    EXPECT_REFUSED(place_on_nodes(survey, spread, scratch.path("hosts"), line, environment),
                   "1024 bytes");
}

} // namespace
} // namespace radixrank
