// The runtime's own communicators. They are made in MPI_Init and never later: inside one of the
// program's calls, making one could wait for ever on an MPI_Comm_idup that is under way.
#pragma once

#include "runtime/mpi/exchange.hpp"

#include <memory>
#include <mutex>

namespace radixrank {

// Errors on them are returned.
class PrivateComms {
public:
    // Collective.
    static std::unique_ptr<PrivateComms> create(const Exchange &everyone, bool with_single);

    // All processes, in the launcher's order. Tag 0 is the recorder's.
    MPI_Comm job() const { return job_.comm; }

    // Whether call(comm) succeeds on this process alone, in a graph without edges. So MPI itself
    // judges a collective's arguments, and no handler of the program's hears of it.
    template <class Call>
    bool accepts(Call call) {
        const std::scoped_lock lock(mutex_);
        return call(single_.comm) == MPI_SUCCESS;
    }

private:
    OwnedComm job_;
    OwnedComm single_;
    std::mutex mutex_;
};

// Null before start-up has made them, and again once MPI_Finalize has freed them.
inline PrivateComms *private_comms = nullptr;

} // namespace radixrank
