#include "tool/launch/candidates.hpp"
#include "tool/launch/injection.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::string adapted(const std::string &line) {
    Launch launch;
    for (const auto word : split(line, " "))
        launch.command.emplace_back(word);
    return join(inject(launch, "/r.so", {{"RADIXRANK_ORDER", "spread"}}).command, " ");
}

TEST(Injection, ALaunchLinesOwnPreloadComesAfterOurs) {
    EXPECT_EQ(adapted("mpirun -x LD_PRELOAD=p.so app"), "mpirun -x LD_PRELOAD=/r.so:p.so app");
    EXPECT_EQ(adapted("mpiexec -genv LD_PRELOAD p.so app"),
              "mpiexec -genv LD_PRELOAD /r.so:p.so app");
    EXPECT_EQ(adapted("srun /bin/env A=b LD_PRELOAD=/old/r.so app"),
              "srun /bin/env A=b LD_PRELOAD=/r.so app");
    EXPECT_EQ(adapted("srun --export=ALL,LD_PRELOAD=p.so app"),
              "srun --export=ALL,LD_PRELOAD=/r.so:p.so app");
}

TEST(Injection, HydrasOptionsCountInEverySpelling) {
    EXPECT_EQ(adapted("mpiexec --genv=LD_PRELOAD=p.so app"),
              "mpiexec --genv=LD_PRELOAD=/r.so:p.so app");
    EXPECT_EQ(adapted("mpiexec -n 1 a : --env=LD_PRELOAD p.so b"),
              "mpiexec -n 1 a : --env=LD_PRELOAD /r.so:p.so b");
    EXPECT_EQ(adapted("mpiexec --env LD_PRELOAD=p.so app"),
              "mpiexec --env LD_PRELOAD=/r.so:p.so app");
    EXPECT_EQ(adapted("mpiexec --genvlist=A app"),
              "mpiexec --genvlist=A,LD_PRELOAD,RADIXRANK_ORDER app");
    EXPECT_EQ(adapted("mpiexec -envnone app"), "mpiexec -envlist LD_PRELOAD,RADIXRANK_ORDER app");
}

TEST(Injection, ASanitizerStaysFirst) {
    EXPECT_EQ(adapted("mpirun -x LD_PRELOAD=/l/libasan.so.8:p.so app"),
              "mpirun -x LD_PRELOAD=/l/libasan.so.8:/r.so:p.so app");
}

TEST(Injection, SlurmsVariablesKeepOursAndTheUsers) {
    const auto after = [](const Launch &launch, const char *name) {
        return inject(launch, "/r.so", {{"RADIXRANK_ORDER", "spread"}}).environment.at(name);
    };
    EXPECT_EQ(after({{"srun", "app"}, {{"SRUN_EXPORT_ENV", "HOME"}}}, "SRUN_EXPORT_ENV"),
              "HOME,LD_PRELOAD,RADIXRANK_ORDER");
    EXPECT_EQ(after({{"srun", "--export=ALL,LD_PRELOAD=p.so", "app"}, {}}, "LD_PRELOAD"),
              "/r.so:p.so");
}

TEST(Injection, SlurmIsToldToExportOurs) {
    EXPECT_EQ(adapted("srun -n 4 --export NONE app"),
              "srun -n 4 --export LD_PRELOAD,RADIXRANK_ORDER app");
    EXPECT_EQ(adapted("srun --export=A=1 app"), "srun --export=A=1,LD_PRELOAD,RADIXRANK_ORDER app");
}

TEST(Injection, AProgramsArgumentsAreLeftAlone) {
    for (const char *line : {"mpirun -x LD_PRELOAD app LD_PRELOAD=p.so",
                             "srun -n 4 app --export=csv", "srun -n4 app --export=csv",
                             "srun --exclusive ./app --export csv", "mpiexec app --export=csv"})
        EXPECT_EQ(adapted(line), line);
}

TEST(Injection, OpenMpiGetsTheAgentOnlyWhereTheUserHasAList) {
    const Scratch scratch;
    const auto has_agent = [](const Words &line, const Variables &variables = {}) {
        return inject({line, variables}, "/r.so", {}).environment.count("OMPI_MCA_orte_fork_agent");
    };
    const std::string text = "mpirun --mca \"mca_base_env_list\" A app";
    EXPECT_TRUE(has_agent({scratch.file("mpirun.sh", text)}));
    EXPECT_TRUE(has_agent({"sh", scratch.file("job", text)}));
    EXPECT_FALSE(has_agent({"mpirun", "app", scratch.path("job")}));
    EXPECT_TRUE(has_agent({"mpirun", "--app", scratch.path("job")}));
    scratch.file("openmpi-mca-params.conf", "mca_base_env_list = A");
    EXPECT_TRUE(has_agent({"mpirun", "app"}, {{"OPAL_SYSCONFDIR", scratch.path("")}}));
}

TEST(Injection, AnAppFileThatWouldLoseTheLibraryIsCopied) {
    const Scratch scratch;
    const std::string file = scratch.file("apps", "# -x LD_PRELOAD=c.so\n"
                                                  "-n 1  a -x LD_PRELOAD=p.so\n"
                                                  "-env LD_PRELOAD \"p.so q.so\" b \"x  y\"\n");
    const Words command = inject({{"mpiexec", "--app=" + file}, {}}, "/r.so", {}).command;
    ASSERT_EQ(count_of(command), 7);
    EXPECT_EQ(command[6], "--app=/dev/fd/200");
    EXPECT_EQ(split(command[4], "\n").front(), "# -x LD_PRELOAD=c.so");
    EXPECT_EQ(command[4].substr(command[4].rfind('\n')),
              "\n-env LD_PRELOAD /r.so:p.so:q.so b \"x  y\"");
}

TEST(Injection, OtherFilesAreLeftAlone) {
    const Scratch scratch;
    const std::string harmless = scratch.file("harmless", "-n 1 sh -x LD_PRELOAD=p.so\n");
    const std::string own = scratch.file("own", "-x LD_PRELOAD=p.so a\n");
    for (const std::string &line :
         Words{"mpiexec -configfile " + harmless, "mpiexec -n 1 sh --app " + own,
               "./job --app " + own, "mpiexec --app missing", "mpiexec --app"})
        EXPECT_EQ(adapted(line), line);
}

TEST(Injection, HydrasDefaultFileIsCopiedToo) {
    const Scratch scratch;
    const std::string file = scratch.file(".mpiexec.hydra.conf", "-genvnone\n");
    for (const Variables &variables :
         {Variables{{"HOME", scratch.path("")}}, Variables{{"HYDRA_CONFIG_FILE", file}}}) {
        const Launch launch = inject({{"mpiexec", "app"}, variables}, "/r.so", {});
        EXPECT_EQ(launch.environment.at("HYDRA_CONFIG_FILE"), "/dev/fd/200");
        EXPECT_TRUE(contains(launch.command, "-genvlist LD_PRELOAD"));
    }
}

TEST(Injection, AFileThatCannotBeCopiedIsRefused) {
    const Scratch scratch;
    const std::string file = scratch.file("progs", "0 a\n1 env LD_PRELOAD=p.so b\n");
    EXPECT_REFUSED(adapted("srun --multi-prog -n 2 " + file), "progs:2: ");
    EXPECT_REFUSED(adapted("srun --multi-prog " + file), "1 env LD_PRELOAD=/r.so:p.so b");
    scratch.file("progs", "1 env LD_PRELOAD=/r.so:p.so b\n");
    EXPECT_NO_THROW(adapted("srun --multi-prog " + file));
    scratch.file("progs", "-x LD_PRELOAD=p.so a\n" + std::string(200000, '#'));
    EXPECT_REFUSED(adapted("mpirun --app " + file), "too long");
}

TEST(Injection, APathThatThePreloadListCannotHoldIsRefused) {
    EXPECT_REFUSED(inject({{"true"}, {}}, "/my files/r.so", {}), "a space or a colon");
}

TEST(Shell, WordsStayWords) {
    EXPECT_EQ(shell_line({"a=b", "", "it's", "$(x)", "*,2"}), R"(a=b '' 'it'\''s' '$(x)' '*,2')");
}

TEST(Candidates, CommasPartOrdersOnlyWhereTheyCannotPartLevels) {
    EXPECT_EQ(join(split_orders({"spread,1-0-2,default", "1,0,2", "socket,node"}), " "),
              "spread 1-0-2 none 1,0,2 socket,node");
}

} // namespace
} // namespace radixrank
