// Threads of ours inside the program. They take no signal, and are never waited for without limit,
// since a hung mount can hold one for ever.
#pragma once

#include "core/base/error.hpp"

#include <functional>

#include <pthread.h>
#include <semaphore.h>

namespace radixrank {

// Whether a thread that allocates memory would stay well within the program's limits. glibc gives
// it a copy of the program's thread-local data, and 64 MiB of address space for its heap.
bool has_room_for_thread();

class BackgroundThread {
public:
    // Null if it cannot be started. `work` must not throw, and must own all that it uses.
    static BackgroundThread *start(std::function<void()> work);

    // Waits for the work's end and deletes this. It gives up, and leaves all as it is, once the
    // thread has been blocked for `patience` seconds in all. Computing takes none of those.
    bool finish(double patience);

private:
    std::function<void()> work_;
    pthread_t thread_{};
};

// What such a thread sleeps on. Neither call allocates.
class Sleep {
public:
    Sleep() { sem_init(&wakings_, 0, 0); }
    void for_at_most(double seconds);
    void wake() { sem_post(&wakings_); }

private:
    sem_t wakings_{};
};

class HungFolder : public Error {
    using Error::Error;
};

// In seconds. At its end a job has more to write, and more to lose.
constexpr double patience_at_start = 5;
constexpr double patience_at_end = 20;

// Runs `work`, which uses the folder and must own all that it uses, and passes on what it throws.
// Throws HungFolder if patience runs out, and from then on at once.
void use_folder(const std::string &folder, double patience, const std::function<void()> &work);

// The same for a folder that the job will not use again if it hangs. Others stay in use.
void try_folder(const std::string &folder, double patience, const std::function<void()> &work);

// For a thread that has not finished, and so may still use what `work` would.
void give_up_on_folders();

} // namespace radixrank
