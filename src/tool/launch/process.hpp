// Starting launch lines.
#pragma once

#include "tool/launch/injection.hpp"

#include <exception>

namespace radixrank {

// Replaces this process with the launch, so that its exit status and signals need no passing on.
[[noreturn]] void exec_launch(const Launch &launch);

struct Finished {
    int exit_status = 0; // 128 and the number, after a signal
    int signal = 0;
    bool timed_out = false;
    double seconds = 0;

    // "exit status 3" or "timed out after 60 s"; empty after a success.
    std::string failure() const;
};

// Thrown when this process is told to stop, once the launch has been ended.
struct Interrupted : std::exception {
    explicit Interrupted(int number) : signal(number) {}
    int signal;
};

// Runs it with both output streams in the file `log`. Its standard input is ours from the start if
// that is a plain file, and otherwise empty. A `timeout` of 0 is none. Throws if it cannot start.
Finished run_logged(const Launch &launch, const std::string &log, double timeout);

// Runs it as if it had taken this process's place, and passes signals on to it. They stay held back
// afterwards, so that the caller can clean up before it ends likewise.
Finished run_in_foreground(const Launch &launch);
void die_of(int signal);

// The file that a shell would run for `name`; empty if none.
std::string find_program(const std::string &name);
std::string find_program(const std::string &name, const std::string &folders);

// The last lines of a log, to go in a message.
std::string tail_of(const std::string &log);

// Whether a launch has written this plain file, perhaps on another node.
bool has_appeared(const std::string &path);

// A private folder in `parent`, removed with its contents.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const std::string &parent);
    TemporaryFolder(const TemporaryFolder &) = delete;
    TemporaryFolder &operator=(const TemporaryFolder &) = delete;
    ~TemporaryFolder();

    std::string path(const std::string &name) const { return folder_ + "/" + name; }
    void keep() { is_kept_ = true; }

private:
    bool is_kept_ = false;
    std::string folder_;
};

} // namespace radixrank
