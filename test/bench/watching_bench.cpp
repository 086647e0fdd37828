// Rank 0's own work at the start and the end of a watched job of 10,000 ranks, without its
// messages.
#include "core/base/bytes.hpp"
#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "core/plan/job_layout.hpp"
#include "core/topology/node_topology.hpp"
#include "runtime/record/gathering.hpp"
#include "runtime/record/thread_counters.hpp"
#include "runtime/startup/coordinator.hpp"

#include <cstdio>
#include <filesystem>

#include <sys/wait.h>
#include <unistd.h>

using namespace radixrank;

// Nothing here calls MPI.
void *rr_mpi_function(const char *) { return nullptr; }
void *rr_mpi_variable(const char *) { return nullptr; }

namespace {

constexpr std::array<int, 3> grid = {25, 20, 20};
constexpr int ranks = grid[0] * grid[1] * grid[2];
constexpr int ranks_of_a_node = 80;
constexpr double run_seconds = 1000;

// As many as a history keeps. One run in 25 puts their files together.
constexpr int runs = 1024;
constexpr int timed_runs = 25;

// What each rank hands to rank 0.
struct Parts {
    Words infos;
    Words ties;
    Words probes;
    Words counts;
};

// A periodic halo with six faces and two Allreduces in each step. The steps are just enough to fill
// the channels.
std::string counts_of_rank(int rank) {
    constexpr std::uint64_t world = 1;
    constexpr int face_bytes = 80000;
    start_comm_stats();
    CommStats &stats = stats_for({.identity = world,
                                  .call = "world",
                                  .modelled = true,
                                  .members = std::make_shared<RankRuns>(sequence(ranks))},
                                 rank);
    ThreadCounters &counters = *ThreadCounters::of_this_thread();
    ThreadCounters::Collective allreduce = counters.collective(stats, "allreduce");
    const CallCounts call{.comm = {}, .counts_call = rank == 0, .bytes = rank == 0 ? 8 : 0};
    for (int step = 0; step < 64; step++) {
        for (int axis = 0, stride = 1; axis < 3; stride *= grid[axis++])
            for (const int shift : {1, grid[axis] - 1}) {
                const int place = rank / stride % grid[axis];
                const int peer = rank + ((place + shift) % grid[axis] - place) * stride;
                const auto with_peer = counters.conversation(world, axis, peer);
                counters.count_receive(with_peer, axis, {});
                counters.count_send(with_peer, face_bytes, false, {});
            }
        for (int sum = 0; sum < 2; sum++, recording_epoch++) {
            counters.timeline.end_step();
            allreduce.stats.add_call(call);
            counters.note(*allreduce.activity, as_member, call.bytes);
            counters.channels.start(*allreduce.channel, call.bytes, {}, call.counts_call);
            counters.channels.finish({});
            counters.timeline.end_step();
        }
    }
    OwnUsage usage{};
    usage.rank = rank;
    usage.seconds = run_seconds;
    usage.peak_memory = 1e9;
    return counts_so_far(ranks, usage, "");
}

// Each rank needs counters of its own, and each run a heap that no other has used.
std::string in_child(const std::function<std::string()> &work) {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0)
        std::abort();
    if (::fork() == 0) {
        const std::string result = work();
        ::_exit(::write(ends[1], result.data(), result.size()) < 0);
    }
    ::close(ends[1]);
    std::string result;
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = ::read(ends[0], piece.data(), piece.size())) > 0;)
        result.append(piece.data(), size);
    ::close(ends[0]);
    ::wait(nullptr);
    return result;
}

Parts invented_parts() {
    const NodeTopology machine = NodeTopology::synthetic("package:2 numa:4 core:10 pu:1");
    const auto locations = machine.locate(machine.cores());
    Parts parts;
    for (int rank = 0; rank < ranks; rank++) {
        const int core = rank % ranks_of_a_node;
        ProcessInfo info;
        info.host = info.slurm_name = "node" + std::to_string(rank / ranks_of_a_node);
        info.program = "0/halo 12345678901234567890";
        info.cores = std::to_string(core);
        NodeProbe probe;
        probe.location = locations[core];
        probe.cores = info.cores;
        parts.infos.push_back(info.serialize());
        parts.ties.push_back(to_bytes(1, std::string()));
        parts.probes.push_back(probe.serialize());
        parts.counts.push_back(in_child([&] { return counts_of_rank(rank); }));
    }
    return parts;
}

struct Time {
    static Time now() {
        return {.cpu = 1e-9 * static_cast<double>(nanoseconds(CLOCK_PROCESS_CPUTIME_ID)),
                .wall = 1e-9 * static_cast<double>(nanoseconds(CLOCK_MONOTONIC))};
    }
    Time operator-(Time other) const { return {.cpu = cpu - other.cpu, .wall = wall - other.wall}; }

    double cpu = 0;
    double wall = 0;
};

struct RunTimes {
    Time start;
    Time end;
};

// A real run's figures have more digits to write.
void lengthen(Recording &recording) {
    constexpr double factor = 0x1p14;
    for (Flow &flow : recording.traffic.flows) {
        flow.bytes *= factor;
        flow.messages *= factor;
    }
    for (ChannelEnd &end : recording.channels)
        for (Stretch &stretch : end.stretches) {
            stretch.calls *= factor;
            stretch.bytes *= factor;
            stretch.start.computed += run_seconds / 2;
            stretch.finish.computed += run_seconds / 2;
        }
}

void end_run(Learner &learner, Recording &recording) {
    const Placement &launch = learner.starting().for_ranks.target.launch;
    learner.learn_from(recording, {.launch = launch,
                                   .order = "",
                                   .identity = learner.starting().identity,
                                   .mpi = "mpich",
                                   .seconds = run_seconds,
                                   .mpi_seconds = 300,
                                   .ties = Words(),
                                   .least_mpi_seconds = 300,
                                   .placed = launch.map});
    learner.note_exit(true);
}

// `untimed_runs` more like it follow, to fill the history.
RunTimes watched_run(const Parts &parts, const std::string &folder, int untimed_runs) {
    const Time before = Time::now();
    Coordinator coordinator({.linked = false, .in_session = false, .layout_only = false});
    coordinator.load_settings();
    coordinator.register_processes(parts.infos);
    coordinator.note_ties(parts.ties);
    coordinator.locate(parts.probes);
    coordinator.decide({});
    const JobLayout layout(coordinator.job_layout());
    const Time started = Time::now();

    Learner &learner = *coordinator.recording_plan().learner;
    Recording recording = sum_of_counts(parts.counts).recording;
    lengthen(recording);
    end_run(learner, recording);
    recording.channels = {};
    const RunTimes times{.start = started - before, .end = Time::now() - started};

    for (int run = 0; run < untimed_runs; run++) {
        Learner next(folder, learner.starting());
        next.choose();
        end_run(next, recording);
    }
    return times;
}

RunTimes run_in_child(const Parts &parts, const std::string &folder, int untimed_runs = 0) {
    RunTimes times;
    from_bytes(in_child([&] { return to_bytes(watched_run(parts, folder, untimed_runs)); }), times);
    return times;
}

void print(const char *title, const std::vector<RunTimes> &all, Time RunTimes::*part) {
    std::vector<double> cpu;
    std::vector<double> wall;
    for (const RunTimes &times : all) {
        cpu.push_back((times.*part).cpu);
        wall.push_back((times.*part).wall);
    }
    std::sort(cpu.begin(), cpu.end());
    std::sort(wall.begin(), wall.end());
    std::printf("%-22s median %.3f s of CPU and %.3f s in all, slowest %.3f s and %.3f s\n", title,
                cpu[cpu.size() / 2], wall[wall.size() / 2], cpu.back(), wall.back());
}

} // namespace

int main() try {
    const std::string folder = std::filesystem::absolute("watched-" + unique_name());
    setenv("RADIXRANK_LEARN", folder.c_str(), 1);
    setenv("RADIXRANK_MOVE", "none", 1);
    const Parts parts = invented_parts();
    std::vector<RunTimes> first(timed_runs);
    for (RunTimes &times : first) {
        times = run_in_child(parts, folder);
        std::filesystem::remove_all(folder);
    }
    print("a first run's start", first, &RunTimes::start);
    print("a first run's end", first, &RunTimes::end);

    run_in_child(parts, folder, runs - timed_runs - 1);
    std::vector<RunTimes> later(timed_runs);
    for (RunTimes &times : later)
        times = run_in_child(parts, folder);
    print("a known job's start", later, &RunTimes::start);
    print("a known job's end", later, &RunTimes::end);
    std::filesystem::remove_all(folder);
    return 0;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
