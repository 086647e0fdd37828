// What a run sent, as RADIXRANK_RECORD stores it. docs/recording.md describes the format.
#pragma once

#include "core/job/job_identity.hpp"
#include "core/matrix/matrix.hpp"
#include "core/order/placement.hpp"
#include "core/timeline/channel.hpp"
#include "core/topology/binding_faults.hpp"

#include <optional>

namespace radixrank {

// The calls of one collective that had the same root and about the same size.
struct SizeClass {
    int root = 0;
    double calls = 0;
    double bytes = 0;
};

struct CollectiveUse {
    double calls() const;
    double bytes() const;

    std::string name;   // "allreduce", "ibcast", "alltoallv_init"
    double seconds = 0; // the mean over the members
    std::vector<SizeClass> sizes = {};
    int phase = 0;
};

struct Communicator {
    double bytes() const;
    double seconds() const;

    std::string call;     // what made it: "world", "split", "cart_create"
    int sequence = 1;     // among those of that call and size, on its first member
    bool modelled = true; // false for an intercommunicator
    std::vector<int> members;
    std::vector<CollectiveUse> collectives = {};
};

// The job that a recording was made in.
struct RecordedJob {
    double mpi_share() const { return seconds > 0 ? std::min(mpi_seconds / seconds, 1.0) : 0; }

    Placement launch; // of the launcher's ranks
    std::string order;
    JobIdentity identity; // rank 0's
    std::string mpi;      // "mpich" or "openmpi"
    double seconds = 0;   // these two are means over the ranks
    double mpi_seconds = 0;
    double mpi_io_bytes = 0;      // of collective file access, whose traffic is not seen
    std::string launch_line = {}; // as a shell takes it; empty if it is not known
    bool is_partial = false;      // the job had not reached MPI_Finalize
    bool is_sampled = false;      // its pairs of ranks were too many, as in thinning.hpp
    // How the ranks are tied to their places outside MPI, as in "rank 1 called
    // MPI_Comm_split_type". Nothing if that was not looked for.
    std::optional<std::vector<std::string>> ties = {};
    std::string mpi_library = {};   // "MPICH 4.0.2", "Open MPI 5.0.11"; empty if it is not known
    double least_mpi_seconds = 0;   // of any rank
    std::optional<Map> placed = {}; // the program's ranks; nothing if that is not known
    std::vector<int> programs =
        {}; // by rank, equal for those that may trade places; empty if all may
    std::vector<BindingFault> binding_faults = {};
};

// By rank. They are empty for a matrix, and for a recording of version 1.
struct RankUsage {
    std::vector<double> computing_seconds;
    std::vector<double> peak_memory; // bytes
    std::vector<double> file_bytes;  // written
};

struct Recording {
    static constexpr int version = 2;

    int ranks() const { return traffic.ranks; }

    Traffic traffic;            // point-to-point and one-sided
    Traffic collective_traffic; // of the collectives whose arguments say who gets what
    Traffic gpu_traffic;        // the part of `traffic` that left device memory
    std::vector<Communicator> communicators;
    std::optional<RecordedJob> job; // a bare matrix has none
    std::string checksum;           // of all that was read

    // By phase, its part of `traffic` and `collective_traffic`. The entry of `main_phase` is empty,
    // and that phase has all that the others lack. Without entries, all is in phase 0.
    std::vector<Traffic> phase_traffic = {};
    int main_phase = 0;
    RankUsage usage = {};
    // All ranks' ends, or none. A collective's communicator is its index in `communicators`.
    std::vector<ChannelEnd> channels = {};
    std::optional<MatrixSummary> matrix = {}; // how a bare matrix was understood
};

// Throws unless a recording could be written there. Makes the folder.
void check_recording_folder(const std::string &folder);

// It replaces an older one in one step. A partial one replaces no complete one, but goes in the
// subfolder "partial".
void write_recording(const std::string &folder, const Recording &recording, const RecordedJob &job);

// A recording's folder, or a matrix file. If `ranks` is given, another size is refused.
Recording read_recording(const std::string &path, std::optional<int> ranks);

} // namespace radixrank
