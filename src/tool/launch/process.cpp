#include "tool/launch/process.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/base/variables.hpp"

#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <sys/prctl.h>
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

// Holds back the signals that `wait` takes, for as long as it lives.
class Signals {
public:
    Signals() {
        sigemptyset(&held_);
        sigaddset(&held_, SIGCHLD);
        std::signal(SIGCHLD, SIG_DFL);
        for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
            struct sigaction action{};
            sigaction(signal, nullptr, &action);
            if (action.sa_handler != SIG_IGN) // as under nohup
                sigaddset(&held_, signal);
        }
        sigprocmask(SIG_BLOCK, &held_, &before_);
    }
    Signals(const Signals &) = delete;
    Signals &operator=(const Signals &) = delete;
    ~Signals() { release(); }

    void release() const { sigprocmask(SIG_SETMASK, &before_, nullptr); }

    // The signal that came, or -1 after a short while.
    int wait() const {
        const timespec pause = {0, 20000000};
        return sigtimedwait(&held_, nullptr, &pause);
    }

private:
    sigset_t held_{};
    sigset_t before_{};
};

[[noreturn]] void exec_in_child(const Launch &launch, const std::string &log,
                                const Signals &signals) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signals.release();
    std::error_code ignored;
    const char *input =
        fs::is_regular_file("/proc/self/fd/0", ignored) ? "/proc/self/fd/0" : "/dev/null";
    const int in = open(input, O_RDONLY | O_CLOEXEC);
    const int out = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (in < 0 || out < 0 || dup2(in, 0) < 0 || dup2(out, 1) < 0 || dup2(out, 2) < 0)
        _exit(126);
    try {
        exec_launch(launch);
    } catch (const Error &error) {
        say(error.what());
    }
    _exit(126);
}

// A launcher needs a moment to end its remote ranks, also when a script that started it is gone.
void end_group(pid_t child, const Signals &signals) {
    kill(-child, SIGTERM);
    const auto start = Clock::now();
    bool reaped = false;
    while (since(start) < 10 && (!reaped || kill(-child, 0) == 0)) {
        reaped = reaped || waitpid(child, nullptr, WNOHANG) != 0;
        signals.wait();
    }
    if (kill(-child, SIGKILL) == 0 && !reaped)
        waitpid(child, nullptr, 0);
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
    const Signals signals;
    const auto start = Clock::now();
    const pid_t child = fork();
    if (child < 0)
        throw Error(std::string("cannot start a process: ") + std::strerror(errno) + ".",
                    "Check ulimit -u.", Fault::system);
    if (child == 0)
        exec_in_child(launch, log, signals);
    setpgid(child, child);

    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        const double seconds = since(start);
        if (timeout > 0 && seconds > timeout) {
            end_group(child, signals);
            return {.exit_status = 0, .timed_out = true, .seconds = seconds};
        }
        if (const int signal = signals.wait(); signal > 0 && signal != SIGCHLD) {
            end_group(child, signals);
            throw Interrupted(signal);
        }
    }
    return {.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            .timed_out = false,
            .seconds = since(start)};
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

TemporaryFolder::TemporaryFolder(const std::string &parent)
    : folder_(fs::absolute(fs::path(parent) / ".radixrank-XXXXXX").lexically_normal().string()) {
    if (!mkdtemp(folder_.data()))
        throw_file_error("make a folder in", parent,
                         "Work in a folder that you may write to, and that the first node shares.");
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

} // namespace radixrank
