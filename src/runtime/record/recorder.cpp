#include "runtime/record/recorder.hpp"

#include "core/base/bytes.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "runtime/mpi/attribute.hpp"
#include "runtime/record/comm_stats.hpp"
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
    void add(const std::string &bytes) {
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

void write(RecordingSum &sum, const JobLayout &job, const std::string &folder,
           const std::string &order) {
    Recording &recording = sum.recording;
    for (Traffic *traffic :
         {&recording.traffic, &recording.collective_traffic, &recording.gpu_traffic}) {
        traffic->ranks = job.size();
        traffic->merge();
    }
    recording.communicators = sum.comm_stats.communicators();
    std::error_code ignored;

    write_recording(
        folder, recording,
        {.launch = job.launch(),
         .order = order,
         .program = std::filesystem::read_symlink("/proc/self/exe", ignored).filename().string(),
         .mpi = RR_FAMILY_NAME,
         .seconds = sum.seconds / job.size(),
         .mpi_seconds = sum.mpi_seconds / job.size()});
}

// Rank 0 takes the parts one by one, so that no buffer holds them all. Whatever goes wrong there,
// it still takes each, and the program ends as it would have.
void finish(MPI_Comm own, const JobLayout &job, const std::string &folder,
            const std::string &order) {
    recording_finished = true;
    stopwatch.run(false);
    const std::string mine = serialize_own_counts();
    if (rank_in(own) != 0) {
        check(RR_MPI(Ssend)(mine.data(), count_of(mine), MPI_BYTE, 0, 0, own));
        return;
    }
    std::optional<RecordingSum> sum(std::in_place);
    for (int rank = 0; rank < job.size(); rank++) {
        const std::string bytes = rank == 0 ? mine : receive_whole<std::string>(rank, 0, own);
        try {
            if (sum)
                sum->add(bytes);
        } catch (const std::bad_alloc &) {
            sum.reset();
        }
    }
    if (!sum)
        throw std::bad_alloc();
    write(*sum, job, folder, order);
}

} // namespace

void start_recording(MPI_Comm world, const std::shared_ptr<const JobLayout> &job,
                     const std::string &folder, const std::string &order) {
    // Made now, since the program may use up MPI's communicators.
    MPI_Comm own = MPI_COMM_NULL;
    check(RR_MPI(Comm_split)(world, 0, rank_in(MPI_COMM_WORLD), &own));
    start_comm_stats(world);
    hook_transfers();
    hook_collective_calls();
    next_pcontrol = reinterpret_cast<decltype(next_pcontrol)>(
        add_hook("MPI_Pcontrol", reinterpret_cast<void *>(pcontrol)));
    at_finalize([own, job, folder, order]() mutable {
        try {
            finish(own, *job, folder, order);
        } catch (const std::exception &error) {
            say(std::string("the recording is lost: ") + error.what());
        }
        RR_MPI(Barrier)(own); // A launcher may end the job once any rank has exited.
        RR_MPI(Comm_free)(&own);
    });
    stopwatch.run(true);
}

} // namespace radixrank
