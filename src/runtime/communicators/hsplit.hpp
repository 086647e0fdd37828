// Hsplit (Jeannot et al., 2017, section 3): splitting a communicator at a level of the hardware.
#pragma once

#include "runtime/mpi/members.hpp"

#include <optional>

namespace radixrank {

// One process's part of a split. The part's communicator keeps it as an attribute.
struct SplitInfo {
    int siblings;
    int index;        // MPI_UNDEFINED if the process is in no part
    const char *type; // the level's name
};

// Local. At the named level, or else at the first that divides. `present` has the slots that take
// part, of which `own` is this process's.
std::unique_ptr<SplitInfo> plan_split(const JobLayout &job, std::vector<int> present, int own,
                                      const std::optional<std::string> &name);

// The outermost level at which the slots differ; the depth if there is only one.
int parting_level(const JobLayout &job, const std::vector<int> &slots);

// The level that an info object names, if any.
std::optional<std::string> level_in(MPI_Info info);

// It lasts as long as the process.
const char *lasting_level_name(const JobLayout &job, int level);

// Serves MPI_COMM_TYPE_HW_GUIDED and HW_UNGUIDED, where MPI has those names.
void hook_hardware_splits();

} // namespace radixrank
