#include "runtime/record/run_notes.hpp"

#include "runtime/startup/background_thread.hpp"

#include <atomic>
#include <csignal>

#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace radixrank {
namespace {

struct PendingNote {
    std::string path;
    std::string text; // with room for the rest
    std::atomic<bool> is_claimed = false;
    std::atomic<bool> is_done = false;
    alignas(16) std::array<char, 32768> stack;
};

struct Notes {
    pid_t process = ::getpid();
    std::array<PendingNote, 2> by_kind;
};

std::atomic<Notes *> notes; // kept to the end

constexpr std::size_t longest_note = 600;

// Its thread shares the caller's thread-local data, which libc's own functions would use.
int write_note(void *pending) {
    PendingNote &note = *static_cast<PendingNote *>(pending);
    const long fd = ::syscall(SYS_openat, AT_FDCWD, note.path.c_str(),
                              O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0) {
        ::syscall(SYS_write, fd, note.text.data(), note.text.size());
        ::syscall(SYS_close, fd);
    }
    note.is_done = true;
    return 0;
}

// A hung mount must not hold the caller. Not pthread_create, which allocates.
void write_in_thread(PendingNote &note) {
    constexpr int as_thread = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;
    const int error = errno;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool has_started = ::clone(write_note, note.stack.end(), as_thread, &note) > 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    for (int waited = 0; has_started && !note.is_done && waited < 1000 * patience_at_start;
         waited++)
        ::usleep(1000);
    errno = error;
}

} // namespace

void prepare_notes(const std::string &run_path, int rank) {
    auto made = std::make_unique<Notes>();
    for (const Note kind : {Note::tie, Note::error}) {
        PendingNote &note = made->by_kind[static_cast<int>(kind)];
        note.path = note_beside(run_path, kind);
        note.text = std::string(note_start) + "rank " + std::to_string(rank) + " ";
        note.text.reserve(longest_note + note_end.size());
    }
    notes = made.release();
}

void leave_note(Note kind, std::initializer_list<std::string_view> parts) noexcept {
    Notes *own = notes;
    if (!own || own->process != ::getpid() ||
        own->by_kind[static_cast<int>(kind)].is_claimed.exchange(true))
        return;
    PendingNote &note = own->by_kind[static_cast<int>(kind)];
    for (const std::string_view part : parts)
        for (const char c : part.substr(0, longest_note - note.text.size()))
            note.text += c >= ' ' && c <= '~' && c != '"' && c != '\\' ? c : '?';
    note.text += note_end;
    write_in_thread(note);
}

} // namespace radixrank
