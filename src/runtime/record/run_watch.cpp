#include "runtime/record/run_watch.hpp"

#include "core/learn/liveness.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/record/run_notes.hpp"
#include "runtime/record/snapshots.hpp"
#include "runtime/record/thread_counters.hpp"
#include "runtime/record/ties.hpp"
#include "runtime/startup/background_thread.hpp"

#include <charconv>

#include <fcntl.h>
#include <sys/stat.h>

namespace radixrank {
namespace {

struct RunWatch {
    RunWatch(Words paths, const RecordingPlan *of_run)
        : touched_paths(std::move(paths)), plan(of_run) {}

    Words touched_paths;
    const RecordingPlan *plan; // null if the run is not watched
    pid_t process = ::getpid();
    Sleep sleep = {};
    std::atomic<bool> is_stopped = false;
    BackgroundThread *toucher = nullptr;
};

RunWatch *run_watch = nullptr; // kept to the end

// It allocates nothing and opens no file, so it fits within any limit. The time is this node's, as
// is the one in the run's name.
void keep_touching() {
    const std::int64_t start = nanoseconds(CLOCK_MONOTONIC);
    while (!run_watch->is_stopped) {
        std::array<timespec, 2> times{};
        clock_gettime(CLOCK_REALTIME, times.data());
        times[1] = times[0];
        for (const std::string &path : run_watch->touched_paths)
            ::utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
        run_watch->sleep.for_at_most(seconds_between_touches(
            1e-9 * static_cast<double>(nanoseconds(CLOCK_MONOTONIC) - start)));
    }
}

void note_error(const char *what, int number) noexcept {
    std::array<char, 16> digits = {};
    std::to_chars(digits.data(), &digits.back(), number);
    leave_note(Note::error, {what, " ", digits.data()});
}

void at_exit(int status, void *) {
    if (::getpid() != run_watch->process)
        return;
    look_for_children();
    if ((status & 0xff) != 0)
        note_error("exited with status", status & 0xff);
    stop_snapshots();
    const RecordingPlan &plan = *run_watch->plan;
    const auto note_exit = [&plan] { plan.learner->note_exit(recording_finished); };
    if ((status & 0xff) == 0 && plan.learner)
        contained([&] { use_folder(plan.run_path, patience_at_start, note_exit); },
                  [](const std::exception &) {});
}

} // namespace

void hook_abort() {
    RR_HOOK(Abort, [](auto next, MPI_Comm comm, int code) {
        note_error("called MPI_Abort with code", code);
        return next(comm, code);
    });
}

void start_run_watch(const RecordingPlan &plan, int rank) noexcept {
    contained(
        [&] {
            const std::string step_path = plan.learner ? plan.learner->step_path() : "";
            run_watch =
                std::make_unique<RunWatch>(Words{plan.run_path, step_path}, &plan).release();
            prepare_notes(plan.run_path, rank);
            ::on_exit(at_exit, nullptr);
            if (plan.learner)
                run_watch->toucher = BackgroundThread::start(keep_touching);
        },
        [](const std::exception &) {});
}

void start_timing(NotedStep &unwatched) noexcept {
    const auto note_exit = [](int, void *own) {
        NotedStep &noted = *static_cast<NotedStep *>(own);
        if (::getpid() != run_watch->process)
            return;
        noted.step.has_ended = true;
        contained([&] { try_folder(noted.part(), patience_at_start, [&noted] { noted.store(); }); },
                  [](const std::exception &) {});
    };
    contained(
        [&] {
            run_watch = std::make_unique<RunWatch>(Words{unwatched.path()}, nullptr).release();
            ::on_exit(note_exit, &unwatched);
            run_watch->toucher = BackgroundThread::start(keep_touching);
        },
        [](const std::exception &) {});
}

void stop_signs_of_life() noexcept {
    if (!run_watch || !run_watch->toucher || !run_watch->plan)
        return;
    run_watch->is_stopped = true;
    run_watch->sleep.wake();
    if (!std::exchange(run_watch->toucher, nullptr)->finish(patience_at_end))
        give_up_on_folders();
}

} // namespace radixrank
