#include "core/base/permutation.hpp"
#include "core/network/host_list.hpp"
#include "tool/export/distribution.hpp"
#include "tool/export/export.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

ExportRequest placed(const Map &map, const std::string &hierarchy = "2,2,2", int cores = 1) {
    const Cluster cluster({Hierarchy::parse(hierarchy), {}, {}, {{}, cores, 0}});
    return {map,
            cluster.slot_cores_of_a_node(),
            {"a", "b"},
            true,
            count_of(cluster.slot_cores_of_a_node()) * cores};
}

Map ordered() { return {layout_of("2,2,2"), Order({1, 0, 2})}; } // 0,4,1,5,2,6,3,7

std::string text(const char *format, const ExportRequest &request) {
    return export_format(format).write(request).text;
}

TEST(Export, EachLaunchersNotation) {
    const ExportRequest p = placed(ordered());
    EXPECT_EQ(text("cray", p), "0,4,1,5\n2,6,3,7\n");
    EXPECT_EQ(text("slurm", p), "--ntasks=8 --nodes=2 --ntasks-per-node=4 --distribution=plane=2 "
                                "--cpu-bind=map_cpu:0,2,1,3\n");
    EXPECT_EQ(text("hostfile", p), "a\na\nb\nb\na\na\nb\nb\n");
    EXPECT_EQ(text("hydra", p), "a:2 binding=user:0,2,1,3\nb:2 binding=user:0,2,1,3\n");
    EXPECT_EQ(text("rankfile", p).substr(0, 48),
              "rank 0=a slot=0\nrank 1=a slot=2\nrank 2=b slot=0\n");
    EXPECT_EQ(text("intel", p),
              "-n 8 -ppn 2 -hosts a,b -genv I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0 "
              "-genv I_MPI_PIN=1 -genv I_MPI_PIN_DOMAIN=[0x1,0x4,0x2,0x8]\n");
    EXPECT_EQ(text("flux", p), "--nodes=2 --ntasks=8 --exclusive --taskmap=cyclic:2 -o mpibind=off "
                               "-o 'cpu-affinity=map:0;2;1;3'\n");
    EXPECT_EQ(text("pals", placed(Map({0, 2, 1, 3, 4, 6, 5, 7}), "2,2,2", 2)),
              "-n 8 --ppn 4 --hosts a,b --cpu-bind list:0-1:4-5:2-3:6-7\n");
    EXPECT_REFUSED(text("pals", p), "one node after another");
}

TEST(Export, RanksOfSeveralCoresGetMasks) {
    const ExportRequest p = placed(ordered(), "2,2,2", 2);
    EXPECT_EQ(text("mask_cpu", p), "mask_cpu:0x3,0x30,0xc,0xc0\n");
    EXPECT_NE(text("intel", p).find("I_MPI_PIN_DOMAIN=[0x3,0x30,0xc,0xc0]"), std::string::npos);
    EXPECT_REFUSED(text("map_cpu", p), "mask_cpu");
}

TEST(Export, SlurmIsToldOfCpusPerTaskOnlyWhereItsChoiceCannotClashWithTheMasks) {
    ExportRequest p = placed(ordered(), "2,2,2", 2);
    EXPECT_NE(text("slurm", p).find("--cpus-per-task=2 "), std::string::npos);
    p.cores_of_node = 10;
    EXPECT_EQ(text("slurm", p).find("--cpus-per-task"), std::string::npos);
}

TEST(Export, RankfilesHaveRangesThatOpenMpiReadsWhole) {
    ExportRequest p = placed(Map::identity(4), "2,2", 48);
    EXPECT_EQ(split(text("rankfile", p), "\n")[1], "rank 1=a slot=48-95");
    for (Core &core : p.slot_cores[0].cores)
        core.logical *= 2;
    EXPECT_REFUSED(text("rankfile", p), "63 characters");
    p.bind = false;
    EXPECT_EQ(split(text("rankfile", p), "\n")[1], "rank 1=a slot=0-95");
}

TEST(Export, AMapThatOneListCannotGiveIsRefused) {
    ExportRequest p = placed(Map({0, 3, 2, 1}), "2,2");
    EXPECT_REFUSED(text("slurm", p), "--no-bind");
    EXPECT_EQ(text("hydra", p), "a:1 binding=user:0\nb:2 binding=user:1,0\na:1 binding=user:1\n");
    p.bind = false;
    EXPECT_EQ(text("slurm", p), "--ntasks=4 --distribution=arbitrary\n");
    EXPECT_NE(text("flux", p).find("manual:[[0,1,1,1],[1,1,2,1],[0,1,1,1]]"), std::string::npos);
}

TEST(Export, FormatsWarnOfTheirLaunchersLimits) {
    ExportRequest p = placed(Map({0, 3, 2, 1}), "2,2");
    p.bind = false;
    for (const char *format : {"hydra", "slurm", "hostfile"}) {
        EXPECT_TRUE(starts_with(export_format(format).write(p).advice, "warning: ")) << format;
        EXPECT_EQ(export_format(format).write(placed(ordered())).advice, "") << format;
    }
}

TEST(Export, NoArgumentIsTooLongForLinux) {
    Ints ranks = sequence(16384);
    std::shuffle(ranks.begin(), ranks.end(), std::mt19937(ranks.size()));
    ExportRequest shuffled = placed(Map(ranks), "128,128");
    shuffled.bind = false;
    EXPECT_EQ(text("flux", shuffled),
              "--nodes=128 --ntasks=16384 --exclusive --taskmap=hostfile:radixrank.hosts\n");

    ExportRequest many_hosts = placed(Map::identity(4096), "4096,1");
    many_hosts.hosts.assign(4096, std::string(40, 'n'));
    EXPECT_EQ(text("pals", many_hosts), "-n 4096 --ppn 1 --cpu-bind list:0\n");
    EXPECT_NE(export_format("intel").write(many_hosts).advice.find("with -f"), std::string::npos);

    EXPECT_REFUSED(text("mask_cpu", placed(Map::identity(2200), "2,1100")), "128 KiB");
}

TEST(Distribution, OnlyNodesAndSocketsCanBeCycled) {
    const auto of = [](const std::string &hierarchy, const Ints &order) {
        return slurm_distribution(layout_of(hierarchy).levels(), Order(order));
    };
    EXPECT_EQ(of("16,2,2,8", {1, 3, 2, 0}), "block:cyclic");
    EXPECT_EQ(of("16,2,2,8", {2, 3, 1, 0}), "");
    EXPECT_EQ(of("16,2,2,8", {3, 2, 0, 1}), "plane=16");
    EXPECT_EQ(of("node:2,numa:2,core:2", {1, 2, 0}), "");
    EXPECT_EQ(of("switch:2,node:2,core:2", {1, 0, 2}), "cyclic:block");
    EXPECT_EQ(of("switch:2,node:2,core:2", {0, 1, 2}), "");
    EXPECT_EQ(of("switch:2,node:2,core:2", {1, 2, 0}), "");
}

} // namespace
} // namespace radixrank
