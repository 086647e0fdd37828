#include "runtime/record/snapshots.hpp"

#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "runtime/mpi/failure.hpp"
#include "runtime/record/snapshot_file.hpp"
#include "runtime/record/thread_counters.hpp"

#include <condition_variable>
#include <csignal>
#include <thread>

#include <fcntl.h>

namespace radixrank {
namespace {

const char *const snapshot_prefix = ".snapshot-";
constexpr double longest_interval = 1800;
constexpr std::size_t most_snapshot_bytes = 256 * mebibyte;

// Of its core, after the first snapshot.
constexpr double most_share_of_rank_0 = 0.005;

void ignore_failure(const std::exception &) {}

class Snapshots {
public:
    explicit Snapshots(SnapshotPlan plan) : plan_(std::move(plan)) {
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        contained([&] { thread_ = std::thread([this] { run(); }); }, ignore_failure);
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }

    void stop() {
        if (::getpid() != process_ || !thread_.joinable()) // a forked child has no such thread
            return;
        {
            const std::scoped_lock lock(mutex_);
            is_stopped_ = true;
        }
        stopped_.notify_all();
        thread_.join();
    }

private:
    // False if it is stopped first.
    bool wait_until(double seconds) {
        std::unique_lock lock(mutex_);
        return !stopped_.wait_until(lock, start_ + std::chrono::duration<double>(seconds),
                                    [&] { return is_stopped_; });
    }

    void run() {
        const DefaultFloatingPoint floating_point;
        double time = plan_.first_seconds;
        for (int number = 0; wait_until(time); number++) {
            const double patience = std::min(time / 2, 60.0);
            contained(
                [&] {
                    const SnapshotFile file(plan_.folder + "/" + snapshot_prefix + plan_.name +
                                                "-" + std::to_string(number),
                                            plan_.ranks);
                    if (plan_.rank != 0)
                        hand_in(file, time, patience);
                    else if (number == 0 ||
                             1e-9 * static_cast<double>(nanoseconds(CLOCK_THREAD_CPUTIME_ID)) -
                                     first_cost_ <
                                 most_share_of_rank_0 * time)
                        collect(file, time, patience);
                },
                ignore_failure);
            if (number == 0)
                first_cost_ = 1e-9 * static_cast<double>(nanoseconds(CLOCK_THREAD_CPUTIME_ID));
            time += std::min(time, longest_interval);
        }
    }

    // Rank 0 gets time to make the file, since NFS remembers that one was missing.
    void hand_in(const SnapshotFile &file, double time, double patience) {
        for (int tenth = 1; tenth < 10 && wait_until(time + tenth * patience / 10); tenth *= 2) {
            if (path_exists(file.path())) {
                file.write(plan_.rank, plan_.own_part());
                return;
            }
        }
    }

    void collect(const SnapshotFile &file, double time, double patience) {
        for (const auto &name : names_starting_with(plan_.folder, snapshot_prefix))
            if (is_abandoned(plan_.folder + "/" + name))
                remove_tree(plan_.folder + "/" + name);
        std::vector<std::string> parts(plan_.ranks);
        if (Descriptor(file.path(), O_WRONLY | O_CREAT | O_EXCL).fd() < 0)
            return;
        bool is_complete = false;
        contained(
            [&] {
                if (wait_until(time + patience / 10))
                    parts[0] = plan_.own_part();
                for (int percent = 15;
                     percent < 100 && !is_complete && wait_until(time + percent * patience / 100);
                     percent += 10)
                    is_complete = file.read_missing(parts, most_snapshot_bytes);
            },
            ignore_failure);
        remove_tree(file.path());
        if (is_complete)
            plan_.use_parts(parts);
    }

    const SnapshotPlan plan_;
    const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    const pid_t process_ = ::getpid();
    double first_cost_ = 0;
    std::mutex mutex_;
    std::condition_variable stopped_;
    bool is_stopped_ = false;
    std::thread thread_;
};

Snapshots *snapshots = nullptr; // kept to the end

} // namespace

void start_snapshots(SnapshotPlan plan) noexcept {
    // A program may exit without MPI_Finalize, and the thread must not outlive what it uses.
    if (plan.first_seconds > 0 && std::atexit(stop_snapshots) == 0)
        contained([&] { snapshots = std::make_unique<Snapshots>(std::move(plan)).release(); },
                  ignore_failure);
}

void stop_snapshots() noexcept {
    if (snapshots)
        contained([] { snapshots->stop(); }, ignore_failure);
}

} // namespace radixrank
