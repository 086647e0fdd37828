#include "tool/launch/process.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/base/variables.hpp"

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace radixrank {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

double since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

std::vector<char *> pointers_to(Words &words) {
    std::vector<char *> pointers;
    for (auto &word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

void check_program(const Launch &launch) {
    if (find_program(launch.command.front()).empty())
        throw Error(
            "cannot run " + quote(launch.command.front()) + ": there is no such program.",
            "Write the launch line as separate words after --, as in -- mpiexec -n 4 ./app");
}

// Those that tell a process to stop, unless it ignores them, as under nohup.
sigset_t stopping_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN)
            sigaddset(&signals, signal);
    }
    return signals;
}

sigset_t all_but_job_control() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int of_job_control : {SIGTSTP, SIGTTIN, SIGTTOU})
        sigdelset(&signals, of_job_control);
    return signals;
}

// Holds back signals for `wait` to take, and also the one that says that a child has ended.
class HeldSignals {
public:
    explicit HeldSignals(const sigset_t &signals)
        : held_(signals), child_handler_(std::signal(SIGCHLD, SIG_DFL)) {
        sigaddset(&held_, SIGCHLD);
        sigprocmask(SIG_BLOCK, &held_, &before_);
    }

    void release() const {
        std::signal(SIGCHLD, child_handler_);
        sigprocmask(SIG_SETMASK, &before_, nullptr);
    }

    // The signal's number is 0 if none came in time.
    siginfo_t wait(double seconds) const {
        const timespec pause = {.tv_sec = static_cast<time_t>(seconds),
                                .tv_nsec = static_cast<long>(std::fmod(seconds, 1) * 1e9)};
        siginfo_t signal{};
        sigtimedwait(&held_, &signal, &pause);
        return signal;
    }

private:
    sigset_t held_;
    sigset_t before_{};
    sighandler_t child_handler_;
};

// In a process group of its own, it may not read from a terminal.
void detach_into(const std::string &log) {
    setpgid(0, 0);
    std::error_code ignored;
    const char *input =
        fs::is_regular_file("/proc/self/fd/0", ignored) ? "/proc/self/fd/0" : "/dev/null";
    const int in = open(input, O_RDONLY | O_CLOEXEC);
    const int out = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (in < 0 || out < 0 || dup2(in, 0) < 0 || dup2(out, 1) < 0 || dup2(out, 2) < 0)
        _exit(126);
}

[[noreturn]] void exec_in_child(const Launch &launch, const std::string &log,
                                const HeldSignals &signals) {
    prctl(PR_SET_PDEATHSIG, log.empty() ? SIGKILL : SIGTERM);
    if (!log.empty())
        detach_into(log);
    signals.release();
    try {
        exec_launch(launch);
    } catch (const Error &error) {
        say(error.what());
    }
    _exit(126);
}

// A launcher needs a moment to end its remote ranks, also when a script that started it is gone.
void end_group(pid_t child, const HeldSignals &signals) {
    kill(-child, SIGTERM);
    const auto start = Clock::now();
    bool reaped = false;
    while (since(start) < 10 && (!reaped || kill(-child, 0) == 0)) {
        reaped = reaped || waitpid(child, nullptr, WNOHANG) != 0;
        signals.wait(0.02);
    }
    if (kill(-child, SIGKILL) == 0 && !reaped)
        waitpid(child, nullptr, 0);
}

// With no `log`, the launch stays in our process group, and is passed the signals that we are sent.
// With one, such a signal ends it.
Finished supervise(const Launch &launch, const std::string &log, double timeout,
                   const HeldSignals &signals) {
    const auto start = Clock::now();
    const pid_t child = fork();
    if (child < 0)
        throw Error(std::string("cannot start a process: ") + std::strerror(errno) + ".",
                    "Check ulimit -u.", Fault::system);
    if (child == 0)
        exec_in_child(launch, log, signals);
    if (!log.empty())
        setpgid(child, child);

    const double seconds_between_looks = timeout > 0 ? 0.02 : 3600;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        const double seconds = since(start);
        if (timeout > 0 && seconds > timeout) {
            end_group(child, signals);
            return {.timed_out = true, .seconds = seconds};
        }
        const siginfo_t sent = signals.wait(seconds_between_looks);
        if (sent.si_signo == 0 || sent.si_signo == SIGCHLD)
            continue;
        if (!log.empty()) {
            end_group(child, signals);
            throw Interrupted(sent.si_signo);
        }
        // A terminal's signals have reached the launch too, and a second Ctrl-C means more to it.
        if (sent.si_code != SI_KERNEL || sent.si_signo == SIGHUP)
            kill(child, sent.si_signo);
    }
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return {.exit_status = signal != 0 ? 128 + signal : WEXITSTATUS(status),
            .signal = signal,
            .seconds = since(start)};
}

} // namespace

void exec_launch(const Launch &launch) {
    check_program(launch);
    Words command = launch.command;
    Words entries;
    for (const auto &[name, value] : launch.environment)
        entries.push_back(name + "=" + value);
    execvpe(command.front().c_str(), pointers_to(command).data(), pointers_to(entries).data());
    throw Error("cannot run " + quote(command.front()) + ": " + std::strerror(errno) + ".",
                "Check the launch line.", Fault::system);
}

std::string Finished::failure() const {
    if (timed_out)
        return "timed out after " + significant(seconds, 2) + " s";
    return exit_status == 0 ? "" : "exit status " + std::to_string(exit_status);
}

Finished run_logged(const Launch &launch, const std::string &log, double timeout) {
    check_program(launch);
    const HeldSignals signals(stopping_signals());
    const Finished finished = supervise(launch, log, timeout, signals);
    signals.release();
    return finished;
}

Finished run_in_foreground(const Launch &launch) {
    check_program(launch);
    return supervise(launch, "", 0, HeldSignals(all_but_job_control()));
}

void die_of(int signal) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    std::signal(signal, SIG_DFL);
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    sigprocmask(SIG_UNBLOCK, &one, nullptr);
    raise(signal);
}

std::string find_program(const std::string &name) {
    return find_program(name, variable("PATH").value_or("/usr/bin:/bin"));
}

std::string find_program(const std::string &name, const std::string &folders) {
    const auto runnable = [](const std::string &path) {
        std::error_code ignored;
        return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
    };
    if (name.find('/') != std::string::npos)
        return runnable(name) ? name : "";
    for (const auto folder : split(folders, ":"))
        if (std::string path = std::string(folder.empty() ? "." : folder) + "/" + name;
            runnable(path))
            return path;
    return "";
}

std::string tail_of(const std::string &log) {
    constexpr std::size_t most_lines = 16;
    std::ifstream in(log);
    Words lines;
    for (std::string line; std::getline(in, line);) {
        if (!trim(line).empty())
            lines.push_back("| " + printable(trim(line)));
        if (lines.size() > most_lines)
            lines.erase(lines.begin());
    }
    return join(lines, "\n");
}

bool has_appeared(const std::string &path) {
    std::error_code ignored;
    // Opening the folder makes NFS forget that the file was missing.
    const fs::directory_iterator refresh(fs::absolute(path, ignored).parent_path(), ignored);
    return fs::is_regular_file(path, ignored);
}

TemporaryFolder::TemporaryFolder(const std::string &parent)
    : folder_(fs::absolute(fs::path(parent) / ".radixrank-XXXXXX").lexically_normal().string()) {
    if (!mkdtemp(folder_.data()))
        throw_file_error("make a folder in", parent,
                         "Work in a folder that you may write to, and that the first node shares.");
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    if (!is_kept_)
        fs::remove_all(folder_, ignored);
}

} // namespace radixrank
