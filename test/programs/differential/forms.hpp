// Calls a collective in a random one of its forms: blocking, large-count, non-blocking, persistent.
#ifndef TEST_DIFFERENTIAL_FORMS_HPP
#define TEST_DIFFERENTIAL_FORMS_HPP

#include "log.hpp"
#include "step.hpp"

#if MPI_VERSION >= 4
#define LARGE_COUNT(Name) MPI_##Name##_c
#define PERSISTENT(Name) MPI_##Name##_init
#elif OMPI_MAJOR_VERSION >= 5
#define LARGE_COUNT(Name) MPI_##Name
#define PERSISTENT(Name) MPI_##Name##_init
#else // Open MPI 4
#include <mpi-ext.h>
#define LARGE_COUNT(Name) MPI_##Name
#define PERSISTENT(Name) MPIX_##Name##_init
#endif

struct Forms {
    std::function<int()> blocking;
    std::function<int()> large_count;
    std::function<int(MPI_Request *)> nonblocking;
    std::function<int(MPI_Request *)> persistent;
};

inline void observe_any_form(Step &step, const std::string &name, const Ints &result,
                             const Forms &forms) {
    MPI_Request request = MPI_REQUEST_NULL;
    const auto wait = [&] {
        if (step.shared.one_in(3))
            large_collective(step);
        observe("Wait", step.comm, [&] { return MPI_Wait(&request, MPI_STATUS_IGNORE); }, result);
    };
    const int form = step.shared.below(8);
    if (form == 0) {
        observe("non-blocking " + name, step.comm, [&] { return forms.nonblocking(&request); });
        wait();
    } else if (form == 1 && step.allows_persistent) {
        observe("persistent " + name, step.comm, [&] { return forms.persistent(&request); });
        for (int i = 0; i < 2; i++) {
            observe("Start", step.comm, [&] { return MPI_Start(&request); });
            wait();
        }
        MPI_Request_free(&request);
    } else { // one rank's large-count call matches another's plain one
        observe(name, step.comm, step.own.one_in(3) ? forms.large_count : forms.blocking, result);
    }
}

// The arguments are the call's, without the communicator.
#define ANY_FORM(step, result, Name, name, ...)                                                    \
    observe_any_form(step, #Name, result,                                                          \
                     {[&] { return MPI_##Name(__VA_ARGS__, (step).comm); },                        \
                      [&] { return LARGE_COUNT(Name)(__VA_ARGS__, (step).comm); },                 \
                      [&](MPI_Request *r) { return MPI_I##name(__VA_ARGS__, (step).comm, r); },    \
                      [&](MPI_Request *r) {                                                        \
                          return PERSISTENT(Name)(__VA_ARGS__, (step).comm, MPI_INFO_NULL, r);     \
                      }})

#define BLOCKING(step, result, Name, ...)                                                          \
    observe(#Name, (step).comm, [&] { return MPI_##Name(__VA_ARGS__, (step).comm); }, result)

#endif
