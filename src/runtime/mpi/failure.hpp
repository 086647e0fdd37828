// What can go wrong inside the runtime, and the one place where it stops.
#pragma once

#include <array>
#include <cfenv>
#include <exception>

namespace radixrank {

// Neither of these two allocates, since memory may be what has run out.

struct MpiFailure : std::exception {
    explicit MpiFailure(int status) : code(status) {}
    const char *what() const noexcept override { return "a call of MPI failed."; }

    int code;
};

// A failure that all members of a communicator know of.
struct AgreedFailure : std::exception {
    const char *what() const noexcept override { return cause.data(); }

    const void *exchange = nullptr; // the Exchange that agreed on it
    int error_class = 0;
    bool is_reporter = false; // true on one member, which alone has the cause
    std::array<char, 800> cause = {};
};

// A sentence for the user.
const char *cause_of(const std::exception &failure) noexcept;

int error_class_of(const std::exception &failure) noexcept;

// False if another rank will report it.
bool is_ours_to_report(const std::exception &failure) noexcept;

// Says, once in a process, that a feature has stepped aside.
void warn_of_fallback(const std::exception &failure) noexcept;

// The boundary of every hook and entry point: it returns whether work() ended normally, and hands
// any failure to `on_failure`, which must not throw. A call that may run the program's error
// handler belongs outside it, because that handler may throw an exception for the program to catch.
template <class Work, class OnFailure>
bool contained(Work work, OnFailure on_failure) {
    try {
        work();
        return true;
    } catch (const std::exception &failure) {
        on_failure(failure);
        return false;
    }
}

template <class Work>
bool contained(Work work) {
    return contained(work, warn_of_fallback);
}

// While it lives, arithmetic rounds to nearest and does not trap, so that all ranks compute alike.
// The program's modes and flags come back afterwards.
class DefaultFloatingPoint {
public:
    DefaultFloatingPoint() {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    DefaultFloatingPoint(const DefaultFloatingPoint &) = delete;
    DefaultFloatingPoint &operator=(const DefaultFloatingPoint &) = delete;
    ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_{};
};

} // namespace radixrank
