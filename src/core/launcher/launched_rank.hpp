// What the launcher tells a process through its variables, before MPI starts.
#pragma once

#include "core/launcher/launchers.hpp"

namespace radixrank {

struct LaunchedRank {
    // Nothing if no known launcher has started it. The variables of one that has only started an
    // ancestor, as sbatch does a script, do not count.
    static std::optional<LaunchedRank> of(const Variables &variables);

    const Launcher *launcher = nullptr;
    std::optional<int> rank = {}; // in the job
    int ranks = 0;                // 0 if the launcher does not say
    std::string node_name = {};   // empty likewise
    int local_rank = 0;           // among the ranks on its node
    int local_ranks = 0;          // 0 if the launcher does not say
    bool is_bound = false;        // by the launcher
};

// Whether any launcher has started it, also one that is not in the table.
bool is_rank_of_a_job(const Variables &variables);

// Process ids.
struct RankAncestors {
    static RankAncestors of_this_process();

    // Of the launcher's process and its parent, which is mpiexec for Hydra's proxy on the same
    // node. Each ends where the program is named.
    Words launcher_options() const;

    int outermost; // the one that the launcher started: a wrapper, or this one
    int launcher;  // its parent, or 0
};

} // namespace radixrank
