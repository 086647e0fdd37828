#include "runtime/record/recorder.hpp"

#include "core/advice/run_summary.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/recording/recording_folder.hpp"
#include "runtime/mpi/library_name.hpp"
#include "runtime/record/file_watch.hpp"
#include "runtime/record/gathering.hpp"
#include "runtime/record/process_usage.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/run_watch.hpp"
#include "runtime/record/snapshots.hpp"
#include "runtime/record/thread_counters.hpp"
#include "runtime/record/ties.hpp"
#include "runtime/startup/background_thread.hpp"

#include <unistd.h>

namespace radixrank {
namespace {

// The time for which recording has been on.
class Stopwatch {
public:
    void run(bool on) {
        const std::scoped_lock lock(mutex_);
        const std::int64_t now = nanoseconds(CLOCK_MONOTONIC);
        total_ += recording_on.exchange(on) ? now - since_ : 0;
        since_ = now;
    }

    double seconds() {
        const std::scoped_lock lock(mutex_);
        return 1e-9 * static_cast<double>(
                          total_ + (recording_on ? nanoseconds(CLOCK_MONOTONIC) - since_ : 0));
    }

private:
    std::mutex mutex_;
    std::int64_t since_ = 0;
    std::int64_t total_ = 0;
};

Stopwatch stopwatch;
int (*next_pcontrol)(int, ...);

void run_clocks(bool on) {
    if (ThreadCounters *own = ThreadCounters::of_this_thread();
        own && !own->inside && on != recording_on)
        on ? own->clock.resume() : own->clock.pause();
    stopwatch.run(on);
}

// Some profilers take more arguments, and other levels, as marks of regions.
int pcontrol(int level, void *a, void *b, void *c, void *d, void *e) {
    if (level >= 0 && !recording_finished)
        run_clocks(level > 0);
    return next_pcontrol(level, a, b, c, d, e);
}

struct Recorder {
    std::shared_ptr<const JobLayout> job;
    RecordingPlan plan;
    int launcher_rank;
    std::string mpi_library = mpi_library_name(); // the thread that writes may not call MPI
    OwnUsage usage_at_start = {};
};

Recorder *recorder = nullptr; // kept to the end

int own_rank() { return recorder->job->new_ranks()[recorder->launcher_rank]; }

// Less what the process had used at the start.
OwnUsage usage_so_far() {
    OwnUsage usage{.rank = own_rank(),
                   .seconds = stopwatch.seconds(),
                   .seconds_without_a_core = seconds_without_a_core(),
                   .peak_memory = peak_memory(),
                   .file_bytes = bytes_written_to_files(),
                   .local_files_read = local_files_read()};
    for (double OwnUsage::*count : {&OwnUsage::seconds_without_a_core, &OwnUsage::file_bytes})
        usage.*count = std::max(usage.*count - recorder->usage_at_start.*count, 0.0);
    return usage;
}

void write_to_folder(const GatheredRecording &sum, const RecordedJob &job) {
    const std::string &folder = recorder->plan.folder;
    const auto earlier = RecordingHead::in(folder);
    write_recording(folder, sum.recording, job);
    if (earlier && (earlier->is_partial || !job.is_partial) &&
        !earlier->identity.is_same_program(job.identity))
        say("warning: this recording of " + quote(job.identity.name()) + " has replaced one of " +
            quote(earlier->identity.name()) + " in " + quote(folder) +
            ".\nSet RADIXRANK_RECORD for one step of a script only, or use RADIXRANK_LEARN.");
    if (sum.has_overflowed && !job.is_partial)
        say("warning: the program used more communicators than a recording keeps apart.\n"
            "The collectives of the later ones are counted together, and `radixrank advise` "
            "ignores them.");
}

Words ties_of(const GatheredRecording &sum) {
    Words ties = recorder->plan.ties;
    if (!sum.tie.empty())
        ties.push_back(sum.tie);
    if (sum.local_reads_differ && recorder->plan.snapshots.nodes > 1)
        ties.emplace_back("its ranks read different files from their nodes' own disks");
    return ties;
}

Map placed_map(const JobLayout &job) {
    std::vector<int> ranks(job.size());
    for (int process = 0; process < job.size(); process++)
        ranks[job.slots()[process]] = job.new_ranks()[process];
    return Map(ranks);
}

RecordedJob job_of(const GatheredRecording &sum, bool is_partial) {
    const RecordingPlan &plan = recorder->plan;
    return {.launch = plan.as_placed ? plan.as_placed->launch : recorder->job->launch(),
            .order = plan.order,
            .identity = plan.identity,
            .mpi = RR_FAMILY_NAME,
            .seconds = sum.seconds,
            .mpi_seconds = sum.mpi_seconds,
            .mpi_io_bytes = sum.mpi_io_bytes,
            .launch_line = plan.launch_line,
            .is_partial = is_partial,
            .is_sampled = sum.is_sampled,
            .ties = ties_of(sum),
            .mpi_library = recorder->mpi_library,
            .least_mpi_seconds = sum.least_mpi_seconds,
            .placed = plan.as_placed ? plan.as_placed->map : placed_map(*recorder->job),
            .programs = plan.programs,
            .binding_faults = plan.binding_faults};
}

void write(GatheredRecording &sum, const RecordedJob &job) {
    const RecordingPlan &plan = recorder->plan;
    if (!plan.folder.empty())
        write_to_folder(sum, job);
    if (plan.learner)
        plan.learner->learn_from(sum.recording, job);
}

void gather_and_write(const Exchange &everyone) {
    check_recording();
    const auto sum = std::make_shared<GatheredRecording>(
        gather_recording(everyone, usage_so_far(), own_tie(own_rank())));
    const RecordingPlan &plan = recorder->plan;
    if (everyone.rank() != 0)
        return;
    const RecordedJob job = job_of(*sum, false);
    if (plan.summary)
        contained([&] { say(summary_at_end(sum->recording, job, plan.advice_options)); });
    if (!plan.snapshots.folder.empty())
        use_folder(plan.snapshots.folder, patience_at_end, [sum, job] { write(*sum, job); });
}

} // namespace

void start_recording(MPI_Comm world, int rank, const std::shared_ptr<const JobLayout> &job,
                     const RecordingPlan &plan) {
    recorder = new Recorder{.job = job, .plan = plan, .launcher_rank = rank};
    CallClock::counts_cpu_time = plan.snapshots.node_size > ::sysconf(_SC_NPROCESSORS_ONLN);
    start_comm_stats();
    start_recorded_comms(world, job);
    hook_transfers();
    hook_waits();
    hook_collective_calls();
    hook_ties();
    hook_abort();
    next_pcontrol = reinterpret_cast<decltype(next_pcontrol)>(
        add_hook("MPI_Pcontrol", reinterpret_cast<void *>(pcontrol)));
}

void start_watching_run() noexcept {
    const RecordingPlan &plan = recorder->plan;
    const auto own_part = [] {
        check_recording();
        return counts_so_far(recorder->job->size(), usage_so_far(), own_tie(own_rank()));
    };
    const auto use_parts = [](const std::vector<std::string> &parts) {
        GatheredRecording sum = sum_of_counts(parts);
        write(sum, job_of(sum, true));
    };
    if (!plan.run_path.empty())
        start_run_watch(plan, own_rank());
    start_watching_ties(recorder->launcher_rank == 0);
    start_snapshots(plan.snapshots, {.own_part = own_part, .use_parts = use_parts});
}

void start_recording_clocks() noexcept {
    const DefaultFloatingPoint floating_point;
    recording_step([] { recorder->usage_at_start = usage_so_far(); });
    if (ThreadCounters *own = ThreadCounters::of_this_thread())
        own->clock.restart();
    stopwatch.run(true);
}

void record_creation(const Creation &creation) noexcept {
    recording_step([&] { note_creation(creation); });
}

void finish_recording(MPI_Comm everyone) noexcept {
    recording_finished = true;
    {
        // The run lasts until the last rank is here. One that waits still has a part in partial
        // recordings.
        const CallScope scope(Timing::precise);
        RR_MPI(Barrier)(everyone);
    }
    run_clocks(false);
    stop_snapshots();
    contained([&] { Exchange::together(everyone, gather_and_write); },
              [](const std::exception &failure) {
                  if (is_ours_to_report(failure))
                      say({"the recording is lost: ", cause_of(failure)});
              });
    stop_signs_of_life();
    RR_MPI(Barrier)(everyone); // A launcher may end the job once any rank has exited.
}

} // namespace radixrank
