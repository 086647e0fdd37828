// Where the members of any communicator sit.
#pragma once

#include "core/plan/job_layout.hpp"
#include "runtime/mpi/calls.hpp"

#include <memory>

namespace radixrank {

struct Members {
    // Local, with the same answer on each. Nothing for an intercommunicator, for one with processes
    // of another job, or if start-up made no job layout.
    static std::optional<Members> of(MPI_Comm comm);

    // Call it once MPI_COMM_WORLD can be used.
    static void use_for_world(std::shared_ptr<const JobLayout> job);

    Placement placement() const { return Placement::of_slots(job->layout(), slots); }

    std::shared_ptr<const JobLayout> job;
    std::vector<int> slots; // by rank
};

// The ranks in `target` of some of a communicator's ranks, or of its remote ones if it has those.
// MPI_UNDEFINED stands for any that is not there.
std::vector<int> ranks_in(MPI_Comm target, MPI_Comm comm, const std::vector<int> &ranks,
                          bool remote = false);

// The same for a group, which it frees.
std::vector<int> take_ranks_in(MPI_Comm target, MPI_Group group, const std::vector<int> &ranks);

// A communicator's neighbours, in the order of a neighbourhood collective's blocks.
struct Neighbours {
    static Neighbours of(MPI_Comm comm);

    std::vector<int> sources;
    std::vector<int> destinations;
    bool weighted = false;
    std::vector<int> source_weights;
    std::vector<int> destination_weights;
};

} // namespace radixrank
