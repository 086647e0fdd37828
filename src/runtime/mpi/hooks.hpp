// Puts the runtime's own functions in front of MPI's. The shim jumps straight to them, so a
// function with no hook costs what it would without this.
#pragma once

#include "abi/runtime_interface.h"
#include "runtime/mpi/calls.hpp"

#include <optional>
#include <tuple>

namespace radixrank {

// Returns the function that the hook must go on to: the hook before it, or MPI's own. If MPI has no
// function of that name, nor an extension in its place, nothing is hooked. For start-up only.
void *add_hook(const char *name, void *hook);

void *find_hook(const char *name);

// For a start-up that fails.
void remove_all_hooks();

inline rr_handler_calls handler_calls = {};

// MPICH 5 returns success from a failed call once the program's error handler has run. Hooks see
// this status instead, and the program sees MPI's.
constexpr int handled_failure = -1;

template <class Function, class... Arguments>
[[gnu::always_inline]] inline int call_noting_handlers(Function function, Arguments... arguments) {
    const auto count = [] { return __atomic_load_n(handler_calls.count, __ATOMIC_RELAXED); };
    const unsigned long before = count();
    const int status = function(arguments...);
    const bool has_failed = count() != before && handler_calls.latest_in_this_thread() > before;
    return has_failed && status == MPI_SUCCESS ? handled_failure : status;
}

template <class Function, class Arguments, std::size_t... index>
auto call_with_some(Function function, const Arguments &arguments, std::index_sequence<index...>) {
    return function(std::get<index>(arguments)...);
}

// Passes only as many arguments as the function takes. So one with the signature of MPI_Bcast also
// serves MPI_Ibcast and MPI_Bcast_init, which have more at the end.
template <class Result, class... Parameters, class... Arguments>
Result call_with_first(Result (*function)(Parameters...), Arguments... arguments) {
    return call_with_some(function, std::tuple(arguments...),
                          std::index_sequence_for<Parameters...>());
}

template <class... Arguments>
auto last_of(Arguments... arguments) {
    return std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
}

// For a call on `comm` that the runtime may make itself. ours() returns the call's status, or
// nothing for MPI's own to run, which is also how an erroneous call gets MPI's own error. It may
// throw only what all members have agreed on.
template <class Ours, class Theirs>
int ours_or_mpis(MPI_Comm comm, Ours ours, Theirs theirs) {
    std::optional<int> status;
    contained([&] { status = ours(); });
    if (!status)
        return theirs();
    if (*status != MPI_SUCCESS)
        RR_MPI(Comm_call_errhandler)(comm, *status);
    return *status;
}

// The hook for such a function that has MPI's parameters, of which the last is the communicator.
template <auto ours>
constexpr auto replaced_by = [](auto next, auto... arguments) {
    return ours_or_mpis(
        last_of(arguments...), [&] { return ours(arguments...); },
        [&] { return next(arguments...); });
};

} // namespace radixrank

// The second argument is called with the next function, and then with the call's own arguments.
#define RR_HOOK(name, ...)                                                                         \
    do {                                                                                           \
        static decltype(&PMPI_##name) next;                                                        \
        const decltype(next) hook = [](auto... a) -> int {                                         \
            const decltype(next) noted_next = [](auto... b) -> int {                               \
                return call_noting_handlers(next, b...);                                           \
            };                                                                                     \
            const int status = __VA_ARGS__(noted_next, a...);                                      \
            return status == handled_failure ? MPI_SUCCESS : status;                               \
        };                                                                                         \
        next = reinterpret_cast<decltype(next)>(                                                   \
            add_hook("MPI_" #name, reinterpret_cast<void *>(hook)));                               \
    } while (false)

// The same, and for the large-count form too.
#if RR_HAS_LARGE_COUNTS
#define RR_HOOK_BOTH(name, ...)                                                                    \
    RR_HOOK(name, __VA_ARGS__);                                                                    \
    RR_HOOK(name##_c, __VA_ARGS__)
#else
#define RR_HOOK_BOTH RR_HOOK
#endif
