#include "runtime/record/recorder.hpp"

#include "core/base/bytes.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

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

// Rank 0's sum of what the ranks send it.
struct RecordingSum {
    void add(std::string_view bytes) {
        Totals part;
        std::string all_stats;
        double own_seconds = 0;
        from_bytes(bytes, part.transfers.flows, part.blocks.flows, part.from_devices.flows,
                   all_stats, own_seconds, part.seconds);
        for (const auto &[all, more] : {std::pair{&recording.traffic, &part.transfers},
                                        {&recording.collective_traffic, &part.blocks},
                                        {&recording.gpu_traffic, &part.from_devices}})
            all->flows.insert(all->flows.end(), more->flows.begin(), more->flows.end());
        comm_stats.add(all_stats);
        seconds += own_seconds;
        mpi_seconds += part.seconds;
    }

    Recording recording;
    CommStatsSum comm_stats;
    double seconds = 0;
    double mpi_seconds = 0;
};

std::string serialize_own_counts() {
    const Totals totals = ThreadCounters::totals();
    return to_bytes(totals.transfers.flows, totals.blocks.flows, totals.from_devices.flows,
                    serialize_comm_stats(), stopwatch.seconds(),
                    std::min(totals.seconds, stopwatch.seconds()));
}

// Where and under what name rank 0 writes it.
struct Destination {
    std::shared_ptr<const JobLayout> job;
    std::string folder;
    std::string order;
};

const Destination *destination = nullptr; // kept to the end

void write(RecordingSum &sum) {
    const JobLayout &job = *destination->job;
    Recording &recording = sum.recording;
    for (Traffic *traffic :
         {&recording.traffic, &recording.collective_traffic, &recording.gpu_traffic}) {
        traffic->ranks = job.size();
        traffic->merge();
    }
    recording.communicators = sum.comm_stats.communicators();
    std::error_code ignored;
    write_recording(
        destination->folder, recording,
        {.launch = job.launch(),
         .order = destination->order,
         .program = std::filesystem::read_symlink("/proc/self/exe", ignored).filename().string(),
         .mpi = RR_FAMILY_NAME,
         .seconds = sum.seconds / job.size(),
         .mpi_seconds = sum.mpi_seconds / job.size()});
    if (sum.comm_stats.has_overflowed())
        say("warning: the program used more communicators than a recording keeps apart.\n"
            "The collectives of the later ones are counted together, and `radixrank advise` "
            "ignores them.");
}

// Rank 0 takes the parts one by one, so that no buffer holds them all.
void gather_and_write(const Exchange &everyone) {
    check_recording();
    RecordingSum sum;
    everyone.gather_in_turn(serialize_own_counts(), [&](std::string_view part) { sum.add(part); });
    if (everyone.rank() == 0)
        write(sum);
}

} // namespace

void start_recording(MPI_Comm world, const std::shared_ptr<const JobLayout> &job,
                     const std::string &folder, const std::string &order) {
    destination = new Destination{.job = job, .folder = folder, .order = order};
    start_comm_stats();
    start_recorded_comms(world, job);
    hook_transfers();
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
