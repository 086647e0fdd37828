// Ranks hand their counts to the first rank of their node, which writes one file for rank 0.
#include "runtime/record/snapshots.hpp"

#include "core/base/bytes.hpp"
#include "core/base/folder.hpp"
#include "core/base/own_file.hpp"
#include "runtime/record/node_socket.hpp"
#include "runtime/record/thread_counters.hpp"
#include "runtime/startup/background_thread.hpp"

#include <fcntl.h>
#include <sys/resource.h>

namespace radixrank {
namespace {

constexpr double longest_interval = 1800;
constexpr std::size_t most_snapshot_bytes = 256 * mebibyte;

// Of its core, after the first snapshot.
constexpr double most_share_of_rank_0 = 0.005;

void ignore_failure(const std::exception &) {}

double seconds_on(clockid_t clock) { return 1e-9 * static_cast<double>(nanoseconds(clock)); }

// A descriptor that we hold for a moment must not be the one that the program lacks. The lowest
// free one is always given out, so those in use near the limit show a program that is near it.
bool has_descriptors_to_spare() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const auto end = static_cast<int>(std::min<rlim_t>(limit.rlim_cur, INT32_MAX));
    for (int fd = std::max(end - 32, 0); fd < end; fd++)
        if (::fcntl(fd, F_GETFD) >= 0)
            return false;
    return true;
}

class Snapshots {
public:
    Snapshots(SnapshotPlan plan, SnapshotTasks tasks)
        : plan_(std::move(plan)), tasks_(std::move(tasks)),
          thread_(BackgroundThread::start([this] { run(); })) {}

    void stop() {
        if (::getpid() != process_ || is_stopped_.exchange(true)) // a forked child has no thread
            return;
        sleep_.wake();
        if (thread_ && !thread_->finish(patience_at_end))
            give_up_on_folders();
    }

private:
    double age() const { return seconds_on(CLOCK_MONOTONIC) - start_; }

    // False if it is stopped first.
    bool wait_until(double seconds) {
        while (!is_stopped_ && age() < seconds)
            sleep_.for_at_most(seconds - age());
        return !is_stopped_;
    }

    KeepWaiting in_steps_until(double end, double step) {
        return [this, end, step] { return age() < end && wait_until(age() + step); };
    }

    void run() {
        double time = plan_.first_seconds;
        double first_cost = 0;
        for (int number = 0; wait_until(time); number++) {
            const bool is_dear =
                plan_.is_rank_0() && number > 0 &&
                seconds_on(CLOCK_THREAD_CPUTIME_ID) - first_cost >= most_share_of_rank_0 * time;
            if (!is_dear && has_descriptors_to_spare())
                contained([&] { take(plan_.name + "-" + std::to_string(number), time); },
                          ignore_failure);
            if (number == 0)
                first_cost = seconds_on(CLOCK_THREAD_CPUTIME_ID);
            time += std::min(time, longest_interval);
        }
        remove_own_file();
    }

    void take(const std::string &name, double time) {
        const double patience = std::min(0.9 * time, 60.0);
        const std::string of_node = name + "-" + std::to_string(plan_.node);
        const KeepWaiting on_node = in_steps_until(time + patience / 2, patience / 50);
        if (!plan_.leads_node) {
            hand_in_on_node(of_node, tasks_.own_part(), on_node);
            return;
        }
        remove_own_file();
        std::vector<std::string> parts = collect_on_node(of_node, plan_.node_size - 1, on_node);
        parts.insert(parts.begin(), tasks_.own_part());
        if (count_of(parts) != plan_.node_size)
            return;
        if (!plan_.is_rank_0()) {
            own_file_ = plan_.folder + "/" + std::string(scratch_prefix) + of_node;
            write_file(own_file_, to_bytes(parts));
        } else if (add_other_nodes(name, parts, in_steps_until(time + patience, patience / 20))) {
            tasks_.use_parts(parts);
        }
    }

    // It lists the folder, since NFS remembers that a file was missing.
    bool add_other_nodes(const std::string &name, std::vector<std::string> &parts,
                         const KeepWaiting &keep_waiting) const {
        std::size_t bytes = 0;
        for (int nodes = 1; nodes < plan_.nodes;) {
            if (!keep_waiting())
                return false;
            for (const auto &file :
                 names_starting_with(plan_.folder, std::string(scratch_prefix) + name + "-")) {
                if (!all_digits(split(file, "-").back())) // a draft
                    continue;
                const std::string path = plan_.folder + "/" + file;
                const std::string content = read_system_file(path);
                bytes += content.size();
                if (::unlink(path.c_str()) != 0 || bytes > most_snapshot_bytes)
                    return false;
                std::vector<std::string> more;
                from_bytes(content, more);
                std::move(more.begin(), more.end(), std::back_inserter(parts));
                nodes++;
            }
        }
        return true;
    }

    // If rank 0 has not taken it.
    void remove_own_file() {
        if (!own_file_.empty())
            remove_plain_file(own_file_.c_str());
        own_file_.clear();
    }

    const SnapshotPlan plan_;
    const SnapshotTasks tasks_;
    const double start_ = seconds_on(CLOCK_MONOTONIC);
    const pid_t process_ = ::getpid();
    std::string own_file_;
    Sleep sleep_;
    std::atomic<bool> is_stopped_ = false;
    BackgroundThread *const thread_; // last, since it uses the others at once
};

std::atomic<Snapshots *> snapshots; // kept to the end

} // namespace

void start_snapshots(const SnapshotPlan &plan, SnapshotTasks tasks) noexcept {
    // A program may exit without MPI_Finalize, and the thread must not outlive what it uses.
    if (plan.first_seconds > 0 && has_room_for_thread() && std::atexit(stop_snapshots) == 0)
        contained(
            [&] { snapshots = std::make_unique<Snapshots>(plan, std::move(tasks)).release(); },
            ignore_failure);
}

void stop_snapshots() noexcept {
    if (Snapshots *running = snapshots)
        running->stop();
}

} // namespace radixrank
