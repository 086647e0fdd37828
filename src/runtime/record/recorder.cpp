#include "runtime/record/recorder.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include "runtime/record/gathering.hpp"
#include "runtime/record/process_usage.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/thread_counters.hpp"

#include <filesystem>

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

    double seconds() const { return 1e-9 * static_cast<double>(total_); }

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

// Where and under what name rank 0 writes it.
struct Destination {
    std::shared_ptr<const JobLayout> job;
    std::string folder;
    std::string order;
    std::string launch_line;
};

const Destination *destination = nullptr; // kept to the end

OwnUsage usage_so_far() {
    return {.seconds = stopwatch.seconds(),
            .cpu_seconds = 1e-9 * static_cast<double>(nanoseconds(CLOCK_PROCESS_CPUTIME_ID)),
            .seconds_without_a_core = seconds_without_a_core(),
            .peak_memory = peak_memory(),
            .file_bytes = bytes_written_to_files()};
}

OwnUsage usage_at_start;

void write(const GatheredRecording &sum) {
    const JobLayout &job = *destination->job;
    std::error_code ignored;
    write_recording(
        destination->folder, sum.recording,
        {.launch = job.launch(),
         .order = destination->order,
         .program = std::filesystem::read_symlink("/proc/self/exe", ignored).filename().string(),
         .mpi = RR_FAMILY_NAME,
         .seconds = sum.seconds,
         .mpi_seconds = sum.mpi_seconds,
         .mpi_io_bytes = sum.mpi_io_bytes,
         .command = command_of_process(),
         .launch_line = destination->launch_line});
    if (sum.has_overflowed)
        say("warning: the program used more communicators than a recording keeps apart.\n"
            "The collectives of the later ones are counted together, and `radixrank advise` "
            "ignores them.");
}

void gather_and_write(const Exchange &everyone) {
    check_recording();
    OwnUsage usage = usage_so_far();
    for (double OwnUsage::*count :
         {&OwnUsage::cpu_seconds, &OwnUsage::seconds_without_a_core, &OwnUsage::file_bytes})
        usage.*count = std::max(usage.*count - usage_at_start.*count, 0.0);
    const GatheredRecording sum = gather_recording(everyone, usage);
    if (everyone.rank() == 0)
        write(sum);
}

} // namespace

void start_recording(MPI_Comm world, const std::shared_ptr<const JobLayout> &job,
                     const std::string &folder, const std::string &order,
                     const std::string &launch_line) {
    destination =
        new Destination{.job = job, .folder = folder, .order = order, .launch_line = launch_line};
    usage_at_start = usage_so_far();
    start_comm_stats();
    start_recorded_comms(world, job);
    hook_transfers();
    hook_waits();
    hook_collective_calls();
    next_pcontrol = reinterpret_cast<decltype(next_pcontrol)>(
        add_hook("MPI_Pcontrol", reinterpret_cast<void *>(pcontrol)));
    stopwatch.run(true);
}

void record_creation(const Creation &creation) noexcept {
    recording_step([&] { note_creation(creation); });
}

void finish_recording(MPI_Comm everyone) noexcept {
    recording_finished = true;
    stopwatch.run(false);
    contained([&] { Exchange::together(everyone, gather_and_write); },
              [](const std::exception &failure) {
                  if (is_ours_to_report(failure))
                      say({"the recording is lost: ", cause_of(failure)});
              });
    RR_MPI(Barrier)(everyone); // A launcher may end the job once any rank has exited.
}

} // namespace radixrank
