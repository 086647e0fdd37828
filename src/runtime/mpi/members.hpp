// Where the members of a communicator sit.
#pragma once

#include "core/plan/job_layout.hpp"
#include "runtime/mpi/exchange.hpp"

#include <memory>

namespace radixrank {

struct Members {
    // Call it once MPI_COMM_WORLD can be used.
    static void use_for_world(const std::shared_ptr<const JobLayout> &job);

    // Whether the three below may be used: start-up made a job layout, and
    // comm_table::is_within_job.
    static bool are_known(MPI_Comm comm);

    static Members of_launcher_ranks(std::vector<int> ranks);

    // Collective, and in linear time.
    static Members gathered(const Exchange &exchange);

    // Local, of these ranks only. Open MPI searches the whole world for each.
    static Members translated(MPI_Comm comm, const std::vector<int> &ranks);

    Placement placement() const { return Placement::of_slots(job->layout(), slots); }

    std::shared_ptr<const JobLayout> job;
    std::vector<int> slots; // by rank
};

inline int launcher_rank() { return rank_in(MPI_COMM_WORLD); }

// The ranks in `target` of some of a group's; MPI_UNDEFINED for any that is not there.
std::vector<int> ranks_in(MPI_Comm target, const OwnedGroup &group, const std::vector<int> &ranks);

// A communicator's neighbours, in the order of a neighbourhood collective's blocks.
struct Neighbours {
    static Neighbours of(MPI_Comm comm);

    // Whether each is a rank below `size`, or MPI_PROC_NULL. MPICH takes any number.
    bool are_within(int size) const;

    std::vector<int> sources;
    std::vector<int> destinations;
    bool weighted = false;
    std::vector<int> source_weights;
    std::vector<int> destination_weights;
};

} // namespace radixrank
