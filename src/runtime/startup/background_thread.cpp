#include "runtime/startup/background_thread.hpp"

#include "abi/thread_stack.h"
#include "core/base/file.hpp"
#include "runtime/mpi/failure.hpp"

#include <atomic>
#include <cmath>
#include <csignal>
#include <memory>

#include <fcntl.h>
#include <sys/resource.h>

namespace radixrank {
namespace {

constexpr std::size_t most_thread_local_bytes = 64 * mebibyte;

std::atomic<bool> has_given_up_on_folders;

timespec clock_time_in(double seconds) {
    timespec time{};
    clock_gettime(CLOCK_REALTIME, &time);
    const double later = 1e-9 * static_cast<double>(time.tv_nsec) + std::max(seconds, 0.0);
    return {.tv_sec = time.tv_sec + static_cast<time_t>(later),
            .tv_nsec = static_cast<long>(1e9 * (later - std::floor(later)))};
}

double cpu_seconds_of(pthread_t thread) {
    clockid_t clock{};
    timespec time{};
    if (pthread_getcpuclockid(thread, &clock) == 0)
        clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

} // namespace

bool has_room_for_thread() {
    const std::size_t bytes = rr_thread_local_bytes();
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
        if (rlimit limit{};
            getrlimit(resource, &limit) == 0 && limit.rlim_cur / 100 < bytes + 64 * mebibyte)
            return false;
    return bytes <= most_thread_local_bytes;
}

BackgroundThread *BackgroundThread::start(std::function<void()> work) {
    const std::size_t thread_local_bytes = rr_thread_local_bytes();
    if (thread_local_bytes > most_thread_local_bytes)
        return nullptr;
    auto made = std::make_unique<BackgroundThread>();
    made->work_ = std::move(work);
    const auto run = [](void *self) -> void * {
        const DefaultFloatingPoint floating_point;
        static_cast<BackgroundThread *>(self)->work_();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, thread_local_bytes + RR_STACK_BYTES);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&made->thread_, &attributes, run, made.get());
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    pthread_attr_destroy(&attributes);
    return error == 0 ? made.release() : nullptr;
}

bool BackgroundThread::finish(double patience) {
    constexpr double step = 0.05;
    while (patience > 0) {
        const double before = cpu_seconds_of(thread_);
        const timespec soon = clock_time_in(step);
        if (pthread_timedjoin_np(thread_, nullptr, &soon) == 0) {
            delete this;
            return true;
        }
        // A file system that keeps trying again takes a little.
        patience -= cpu_seconds_of(thread_) - before < step / 50 ? step : 0;
    }
    return false;
}

void Sleep::for_at_most(double seconds) {
    const timespec end = clock_time_in(seconds);
    sem_timedwait(&wakings_, &end);
}

void use_folder(const std::string &folder, double patience, const std::function<void()> &work) {
    try {
        try_folder(folder, patience, work);
    } catch (const HungFolder &) {
        give_up_on_folders();
        throw;
    }
}

void try_folder(const std::string &folder, double patience, const std::function<void()> &work) {
    // With no room for the work, a thread that allocates nothing only tries the folder first.
    const bool is_in_thread = has_room_for_thread();
    const auto failure = std::make_shared<std::exception_ptr>();
    const auto in_thread = [=] {
        if (is_in_thread)
            contained(std::cref(work),
                      [&](const std::exception &) { *failure = std::current_exception(); });
        else
            const Descriptor tried(folder, O_RDONLY | O_DIRECTORY);
    };
    BackgroundThread *thread =
        has_given_up_on_folders ? nullptr : BackgroundThread::start(in_thread);
    if ((thread && !thread->finish(patience)) || has_given_up_on_folders)
        throw HungFolder(quote(folder) + " does not answer.", "Check its file system.",
                         Fault::system);
    if (!thread || !is_in_thread)
        work();
    if (*failure)
        std::rethrow_exception(*failure);
}

void give_up_on_folders() { has_given_up_on_folders = true; }

} // namespace radixrank
