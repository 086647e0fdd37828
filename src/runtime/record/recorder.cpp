#include "runtime/record/recorder.hpp"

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

// Some profilers take more arguments, and other levels, as marks of regions.
int pcontrol(int level, void *a, void *b, void *c, void *d, void *e) {
    if (level >= 0 && !recording_finished)
        stopwatch.run(level > 0);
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
                   .cpu_seconds = 1e-9 * static_cast<double>(nanoseconds(CLOCK_PROCESS_CPUTIME_ID)),
                   .seconds_without_a_core = seconds_without_a_core(),
                   .peak_memory = peak_memory(),
                   .file_bytes = bytes_written_to_files(),
                   .local_files_read = local_files_read()};
    for (double OwnUsage::*count :
         {&OwnUsage::cpu_seconds, &OwnUsage::seconds_without_a_core, &OwnUsage::file_bytes})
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

void write(GatheredRecording &sum, bool is_partial) {
    const RecordingPlan &plan = recorder->plan;
    const RecordedJob job{.launch = recorder->job->launch(),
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
                          .mpi_library = recorder->mpi_library};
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
    if (everyone.rank() == 0)
        use_folder(plan.snapshots.folder, patience_at_end, [sum] { write(*sum, false); });
}

} // namespace

void start_recording(MPI_Comm world, int rank, const std::shared_ptr<const JobLayout> &job,
                     const RecordingPlan &plan) {
    recorder = new Recorder{.job = job, .plan = plan, .launcher_rank = rank};
    recorder->usage_at_start = usage_so_far();
    start_comm_stats();
    start_recorded_comms(world, job);
    hook_transfers();
    hook_waits();
    hook_collective_calls();
    hook_ties();
    hook_abort();
    next_pcontrol = reinterpret_cast<decltype(next_pcontrol)>(
        add_hook("MPI_Pcontrol", reinterpret_cast<void *>(pcontrol)));
    stopwatch.run(true);
}

void start_watching_run() noexcept {
    const RecordingPlan &plan = recorder->plan;
    const auto own_part = [] {
        check_recording();
        return counts_so_far(recorder->job->size(), usage_so_far(), own_tie(own_rank()));
    };
    const auto use_parts = [](const std::vector<std::string> &parts) {
        GatheredRecording sum = sum_of_counts(parts);
        write(sum, true);
    };
    if (!plan.run_path.empty())
        start_run_watch(plan, own_rank());
    start_watching_ties(recorder->launcher_rank == 0);
    start_snapshots(plan.snapshots, {.own_part = own_part, .use_parts = use_parts});
}

void record_creation(const Creation &creation) noexcept {
    recording_step([&] { note_creation(creation); });
}

void finish_recording(MPI_Comm everyone) noexcept {
    recording_finished = true;
    stopwatch.run(false);
    RR_MPI(Barrier)(everyone); // A rank that waits here still has a part in partial recordings.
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
