// One run of a program, as its history keeps it.
#pragma once

#include "core/base/text.hpp"
#include "core/learn/recognition.hpp"
#include "core/learn/signature.hpp"

namespace radixrank {

// RADIXRANK_MOVE: what LEARN may change.
enum class Move { none, cores, safe, ranks };
const Words &move_names();
inline const std::string &name_of(Move move) { return move_names()[static_cast<int>(move)]; }

// A run's MOVE, and whose word that is.
struct MoveLimit {
    enum class By { nobody, user, site, launch };

    std::string reason() const; // "RADIXRANK_MOVE is none"

    Move move = Move::safe;
    By by = By::nobody;
    std::string own_order = {}; // what shows that the launch has one
};
const Words &limiter_names();

// What a run can get: the candidates of LEARN's experiment. The first is its control.
// `stated` is no candidate, but an order of the user's that the launcher has applied.
enum class Treatment { launcher, map, runner_up, stated, pinned, pinned_by_map, pinned_with_map };

// As in the files and in `radixrank jobs`.
const Words &treatment_names();
inline const std::string &name_of(Treatment treatment) {
    return treatment_names()[static_cast<int>(treatment)];
}

constexpr bool renumbers(Treatment treatment) {
    return treatment == Treatment::map || treatment == Treatment::runner_up ||
           treatment == Treatment::pinned_with_map;
}
constexpr bool pins(Treatment treatment) { return treatment >= Treatment::pinned; }

// What a run was given, as far as that decides its candidates and its speed.
struct Allocation {
    bool is_like(const Allocation &other) const {
        return shape == other.shape && cores == other.cores && can_spread == other.can_spread;
    }

    std::string shape = {};              // as in learnt_advice.hpp
    std::string shape_within_nodes = {}; // empty if no processes may trade cores
    int cores = 1;
    int nodes = 1;
    bool can_spread = false; // pinning would give the processes cores of their own, or more room
    bool needs_map = false;  // the launcher's order breaks APART
};

// Equal for runs that are compared as one: those with this treatment and map on a like allocation.
std::uint32_t arm_of(const Allocation &allocation, Treatment treatment, const std::string &map);

// How far a run got.
struct Ending {
    bool is_going = false;
    bool has_finalized = false;
    bool has_exited = false; // rank 0, with status 0
    std::string error = {};  // "rank 3 called MPI_Abort with code 1"
    double lifetime = 0;     // in seconds, up to its last sign of life
};

struct PastRun {
    // False if it ended before its first partial recording.
    bool is_recorded() const { return seconds > 0; }
    bool got(bool (*change)(Treatment)) const { return treatment && change(*treatment); }

    std::string name = {}; // a unique one
    int number = 0;        // among its entry's runs; 0 until the history is read
    std::string date = {};
    std::string job_id = {};
    Signs signs = {};
    Allocation allocation = {};
    MoveLimit limit = {};

    // The name of the entry that it was predicted to be of, or has proved to be of. Without one,
    // the program's name and its command stand here, for `radixrank jobs`.
    std::string entry = {};
    std::string program = {};
    Words command = {};
    std::optional<Signature> other_traffic = {}; // if it was not that of the entry after all

    std::optional<Treatment> treatment = Treatment::launcher; // nothing while it is being chosen
    std::string map = {};  // the fingerprint of the treatment's, if it has one
    bool was_held = false; // back from a map, for a reason that has been announced

    bool is_partial = false;
    double seconds = 0;
    double mpi_share = 0;
    double work = 0;
    std::optional<Words> ties = {}; // as in RecordedJob
    std::string process = {};       // rank 0's, as in liveness.hpp
    Ending ending = {};
};

// Some of a history's, the oldest first.
using Runs = std::vector<const PastRun *>;

} // namespace radixrank
