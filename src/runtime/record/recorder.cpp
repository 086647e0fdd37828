#include "runtime/record/recorder.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/traffic/recording_folder.hpp"
#include "runtime/record/gathering.hpp"
#include "runtime/record/process_usage.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/snapshots.hpp"
#include "runtime/record/thread_counters.hpp"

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
    OwnUsage usage_at_start = {};
};

Recorder *recorder = nullptr; // kept to the end

// Less what the process had used at the start.
OwnUsage usage_so_far() {
    OwnUsage usage{.rank = recorder->job->new_ranks()[recorder->launcher_rank],
                   .seconds = stopwatch.seconds(),
                   .cpu_seconds = 1e-9 * static_cast<double>(nanoseconds(CLOCK_PROCESS_CPUTIME_ID)),
                   .seconds_without_a_core = seconds_without_a_core(),
                   .peak_memory = peak_memory(),
                   .file_bytes = bytes_written_to_files()};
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

void write(GatheredRecording sum, bool is_partial) {
    const RecordingPlan &plan = recorder->plan;
    const RecordedJob job{.launch = recorder->job->launch(),
                          .order = plan.order,
                          .identity = plan.identity,
                          .mpi = RR_FAMILY_NAME,
                          .seconds = sum.seconds,
                          .mpi_seconds = sum.mpi_seconds,
                          .mpi_io_bytes = sum.mpi_io_bytes,
                          .launch_line = plan.launch_line,
                          .is_partial = is_partial};
    if (!plan.folder.empty())
        write_to_folder(sum, job);
    if (plan.learner)
        plan.learner->learn_from(sum.recording, job);
}

void gather_and_write(const Exchange &everyone) {
    check_recording();
    GatheredRecording sum = gather_recording(everyone, usage_so_far());
    if (everyone.rank() == 0)
        write(std::move(sum), false);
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
    next_pcontrol = reinterpret_cast<decltype(next_pcontrol)>(
        add_hook("MPI_Pcontrol", reinterpret_cast<void *>(pcontrol)));
    stopwatch.run(true);
}

void start_partial_recordings() noexcept {
    const RecordingPlan &plan = recorder->plan;
    contained(
        [&] {
            start_snapshots(
                {.folder = plan.snapshot_folder,
                 .name = plan.snapshot_name,
                 .first_seconds = plan.first_snapshot,
                 .rank = recorder->launcher_rank,
                 .ranks = recorder->job->size(),
                 .own_part =
                     [] {
                         check_recording();
                         return counts_so_far(usage_so_far());
                     },
                 .use_parts = [](const auto &parts) { write(sum_of_counts(parts), true); }});
        },
        [](const std::exception &) {});
}

void record_creation(const Creation &creation) noexcept {
    recording_step([&] { note_creation(creation); });
}

void finish_recording(MPI_Comm everyone) noexcept {
    recording_finished = true;
    stopwatch.run(false);
    stop_snapshots();
    contained([&] { Exchange::together(everyone, gather_and_write); },
              [](const std::exception &failure) {
                  if (is_ours_to_report(failure))
                      say({"the recording is lost: ", cause_of(failure)});
              });
    RR_MPI(Barrier)(everyone); // A launcher may end the job once any rank has exited.
}

} // namespace radixrank
