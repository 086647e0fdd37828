// Follows every call that makes a communicator, for comm_table, the user's rules and the recorder.
#pragma once

#include "core/config/features.hpp"
#include "runtime/mpi/calls.hpp"

#include <vector>

namespace radixrank {

struct Creation {
    enum Relation {
        other_members,
        same_members, // its local group is the parent's
        duplicate,
        pending_duplicate, // of MPI_Comm_idup: MPI may not be asked about it yet
    };

    MPI_Comm parent; // null if it has none
    MPI_Comm comm;
    Relation relation;
    const char *call; // as rules and recordings name it

    int sequence = 1; // among those of that call and size

    // Of the members, if they have exchanged them. They do for a new intracommunicator within the
    // job, except for a duplicate that no rule covers.
    std::vector<int> launcher_ranks = {};

    bool failed = false; // the two above are missing
};

// It must not throw.
using CreationObserver = void (*)(const Creation &);

// Collective over the new communicator, for one that the runtime has made for the program.
void register_creation(MPI_Comm parent, MPI_Comm *made);

// `world` is the program's. The observer may be null.
void hook_creation(MPI_Comm world, const std::vector<Rule> &rules, CreationObserver observer);

} // namespace radixrank
