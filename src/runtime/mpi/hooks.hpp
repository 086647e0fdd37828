// Puts the runtime's own functions in front of MPI's. The shim jumps straight to them, so a
// function with no hook costs what it would without this.
#pragma once

#include "core/base/error.hpp"
#include "runtime/mpi/calls.hpp"

#include <new>
#include <tuple>

namespace radixrank {

// Returns the function that the hook must go on to: the hook before it, or MPI's own. If MPI has no
// function of that name, nothing is hooked. For start-up only.
void *add_hook(const char *name, void *hook);

void *find_hook(const char *name);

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

// Returns work(), or the code of the failure that it throws.
template <class Work>
int status_of(Work work) {
    try {
        return work();
    } catch (const MpiFailure &failure) {
        return failure.code;
    } catch (const Error &error) {
        say(error.what());
        return MPI_ERR_OTHER;
    } catch (const std::bad_alloc &) {
        return MPI_ERR_NO_MEM;
    }
}

template <const auto &hook>
constexpr auto guarded = [](auto... a) {
    // NOLINTNEXTLINE(readability-redundant-parentheses): they are the compiler's own
    return status_of([&]() -> int { return hook(a...); });
};

} // namespace radixrank

// The second argument is called with the next function, and then with the call's own arguments.
#define RR_HOOK_NAMED(name, ...)                                                                   \
    do {                                                                                           \
        static decltype(&P##name) next;                                                            \
        const decltype(next) hook = [](auto... a) -> int { return __VA_ARGS__(next, a...); };      \
        next = reinterpret_cast<decltype(next)>(add_hook(#name, reinterpret_cast<void *>(hook)));  \
    } while (false)
#define RR_HOOK_EXPANDED(name, ...) RR_HOOK_NAMED(name, __VA_ARGS__)
#define RR_HOOK(name, ...) RR_HOOK_NAMED(MPI_##name, __VA_ARGS__)

// The same, and for the large-count form too.
#if RR_HAS_LARGE_COUNTS
#define RR_HOOK_BOTH(name, ...)                                                                    \
    RR_HOOK(name, __VA_ARGS__);                                                                    \
    RR_HOOK(name##_c, __VA_ARGS__)
#else
#define RR_HOOK_BOTH RR_HOOK
#endif
