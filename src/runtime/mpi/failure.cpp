#include "runtime/mpi/failure.hpp"

#include "core/base/error.hpp"
#include "runtime/mpi/calls.hpp"

#include <atomic>
#include <new>

namespace radixrank {

const char *cause_of(const std::exception &failure) noexcept {
    return dynamic_cast<const std::bad_alloc *>(&failure) ? "memory ran out." : failure.what();
}

int error_class_of(const std::exception &failure) noexcept {
    if (const auto *agreed = dynamic_cast<const AgreedFailure *>(&failure))
        return agreed->error_class;
    int error_class =
        dynamic_cast<const std::bad_alloc *>(&failure) ? MPI_ERR_NO_MEM : MPI_ERR_OTHER;
    if (const auto *of_mpi = dynamic_cast<const MpiFailure *>(&failure))
        RR_MPI(Error_class)(of_mpi->code, &error_class);
    return error_class;
}

bool is_ours_to_report(const std::exception &failure) noexcept {
    const auto *agreed = dynamic_cast<const AgreedFailure *>(&failure);
    return !agreed || agreed->is_reporter;
}

void warn_of_fallback(const std::exception &failure) noexcept {
    static std::atomic<bool> said;
    if (is_ours_to_report(failure) && !said.exchange(true))
        say({"warning: ", cause_of(failure), "\nThe call is left to MPI, and the job goes on."});
}

} // namespace radixrank
