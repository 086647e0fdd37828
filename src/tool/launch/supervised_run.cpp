#include "tool/launch/supervised_run.hpp"

#include "core/base/error.hpp"
#include "core/config/environment.hpp"

#include <csignal>
#include <filesystem>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace radixrank {
namespace {

// An empty file in the current folder, which rank 0 removes as MPI starts.
class RunMarker {
public:
    RunMarker() {
        std::error_code ignored;
        path_ = std::filesystem::absolute(std::string(run_marker_prefix) + "XXXXXX", ignored);
        if (const int file = mkstemp(path_.data()); file >= 0)
            close(file);
        else
            path_.clear();
    }
    RunMarker(const RunMarker &) = delete;
    RunMarker &operator=(const RunMarker &) = delete;
    ~RunMarker() { remove(); }

    // Empty if the folder cannot be written to.
    const std::string &path() const { return path_; }

    // Whether it was still there. NFS may answer a mere look from its cache.
    bool remove() const { return unlink(path_.c_str()) == 0; }

private:
    std::string path_;
};

// Returns the status from waitpid.
int run_and_pass_on_signals(const Launch &launch) {
    sigset_t passed;
    sigset_t before;
    sigfillset(&passed);
    for (const int of_job_control : {SIGTSTP, SIGTTIN, SIGTTOU})
        sigdelset(&passed, of_job_control);
    const auto child_handler = std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &passed, &before);
    const pid_t child = fork();
    if (child <= 0) { // if there can be no second process, the job matters more than the check
        if (child == 0)
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        std::signal(SIGCHLD, child_handler);
        sigprocmask(SIG_SETMASK, &before, nullptr);
        exec_launch(launch);
    }
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t sender{};
        // A terminal's signals have reached the launch too, and a second Ctrl-C means more to it.
        const int signal = sigwaitinfo(&passed, &sender);
        if (signal > 0 && signal != SIGCHLD && (sender.si_code != SI_KERNEL || signal == SIGHUP))
            kill(child, signal);
    }
    return status;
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

} // namespace

int run_supervised(LaunchSetup setup) {
    const RunMarker marker;
    // With nothing set, the library has no effect to take.
    if (marker.path().empty() || (setup.settings.empty() && !has_any_variable())) {
        marker.remove();
        exec_launch(inject(setup.launch, setup.library, setup.settings));
    }
    setup.settings[variable_of("run_marker")] = marker.path();
    const int status = run_and_pass_on_signals(inject(setup.launch, setup.library, setup.settings));
    if (marker.remove() && status == 0)
        say("warning: there is no sign that the library took effect: it never saw rank 0 start "
            "MPI.\n"
            "The launch may have dropped LD_PRELOAD, or the program is static or has no MPI; see "
            "`radixrank doctor -- LAUNCH LINE`.\n"
            "The sign needs a current folder that rank 0 shares.");
    if (WIFSIGNALED(status))
        die_of(WTERMSIG(status));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace radixrank
