// Time and peak memory of rank 0's computation for a job of 1,000,000 processes, and of LEARN.
#include "core/advice/costs.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"
#include "core/config/environment.hpp"
#include "core/learn/learner.hpp"
#include "core/order/grid.hpp"
#include "core/plan/plan.hpp"
#include "core/topology/node_topology.hpp"

#include <chrono>
#include <cstdio>
#include <filesystem>

#include <sys/resource.h>

using namespace radixrank;

namespace {

void measure(const char *title, const Job &job, const std::vector<std::string> &variables) {
    const auto start = std::chrono::steady_clock::now();
    Settings settings;
    settings.load(Environment(variables).values);
    const Plan plan = make_plan(settings, job);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%-9s %.2f s, peak %.0f MB  %s\n", title, time.count(),
                static_cast<double>(usage.ru_maxrss) * 1024 / 1e6, summary(settings, plan).c_str());
}

void measure_grid(const Grid &grid, const std::string &hierarchy) {
    const Layout layout(Hierarchy::parse(hierarchy).fitted_to(1000000), 1000000);
    const auto start = std::chrono::steady_clock::now();
    tile_grid(grid, layout, LevelCosts::usual(layout.levels()).per_byte,
              Map::identity(layout.size()));
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::printf("grid      %.2f s  %s on %s\n", time.count(), join(grid.sizes, "x").c_str(),
                hierarchy.c_str());
}

// A periodic 100 x 100 halo on 10,000 ranks, as a restart chain.
void measure_learning() {
    constexpr int side = 100;
    constexpr int ranks = side * side;
    const std::string folder = "learnt-" + unique_name();
    Job job{.positions = std::vector<Position>(ranks), .programs = std::vector<int>(ranks)};
    Recording halo;
    halo.traffic.ranks = halo.collective_traffic.ranks = halo.gpu_traffic.ranks = ranks;
    halo.usage.computing_seconds = halo.usage.peak_memory = halo.usage.file_bytes =
        std::vector<double>(ranks, 1);
    for (int rank = 0; rank < ranks; rank++)
        for (const int other : {(rank + side) % ranks, rank / side * side + (rank + 1) % side})
            halo.traffic.flows.push_back({rank, other, 1e9, 1e4});
    halo.traffic.merge();
    Settings settings;
    settings.load(Environment({"RADIXRANK_HIERARCHY=125,2,40", "RADIXRANK_ORDER=packed"}).values);
    const Placement launch = make_plan(settings, job).job.launch;
    // The history then holds as many runs as it keeps. One run in 25 puts their files together.
    constexpr int runs = 1024;
    double slowest_start = 0;
    for (int run = 1; run <= runs; run++) {
        const auto start = std::chrono::steady_clock::now();
        Learner learner(folder,
                        {.identity = {.program = "halo",
                                      .command = {"halo", "-in", "in.melt", "-var", "step",
                                                  std::to_string(run)}},
                         .for_ranks = {.target = {.launch = launch},
                                       .options = advice_options(settings, launch.layout)}});
        learner.choose();
        const auto placed = std::chrono::steady_clock::now();
        Recording recording = halo;
        learner.learn_from(recording, {.launch = launch,
                                       .order = "",
                                       .identity = {},
                                       .mpi = "mpich",
                                       .seconds = 100,
                                       .mpi_seconds = 30,
                                       .ties = Words(),
                                       .least_mpi_seconds = 30});
        learner.note_exit(true);
        const std::chrono::duration<double> at_start = placed - start;
        const std::chrono::duration<double> at_end = std::chrono::steady_clock::now() - placed;
        if (run == 1 || run == runs)
            std::printf(
                "learning  run %d of 10,000 ranks: %.3f s at the start, %.3f s at the end, %s\n",
                run, at_start.count(), at_end.count(), learner.choice_text().c_str());
        if (run > runs - 25)
            slowest_start = std::max(slowest_start, at_start.count());
    }
    std::printf("learning  the slowest start of the last 25: %.3f s\n", slowest_start);
    std::filesystem::remove_all(folder);
}

} // namespace

int main() {
    constexpr int nodes = 6250;
    const NodeTopology machine = NodeTopology::synthetic("package:2 numa:4 l3:2 core:10 pu:2");
    Job job;
    job.positions.reserve(nodes * machine.cores().size());
    // A cyclic launch, so that slots and launcher ranks differ everywhere.
    for (const auto &location : machine.locate(machine.cores()))
        for (int node = 0; node < nodes; node++)
            job.positions.push_back({node, location});
    job.programs.resize(job.positions.size());

    measure("detected", job, {"RADIXRANK_ORDER=l3,node,socket,core,numa"});
    measure("stated", job,
            {"RADIXRANK_ORDER=1-4-0-3-5-2", "RADIXRANK_HIERARCHY=10,10,10,10,10,10"});
    measure("random", job, {"RADIXRANK_ORDER=random:1"});
    measure("tiled", job, {"RADIXRANK_ORDER=grid:*x*x*"});
    measure_grid({{100, 100, 100}, {1, 1, 1}}, "6250,2,4,2,10");
    measure_grid({{1000, 1000}, {0, 0}}, "*,2,4,2,8");
    measure_learning();
    return 0;
}
