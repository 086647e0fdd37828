// One run of an MPI program, as a site's staff may know it: figures and reasons, but no argument
// and no path. It is a line of text, so that a million are read in seconds.
#pragma once

#include "core/base/variables.hpp"
#include "core/learn/outlook.hpp"

namespace radixrank {

struct JobStep {
    // Of what every run has: its names, its size, and what it got.
    static JobStep of(const PastRun &run, const std::string &program);

    void set_ids(const Variables &variables);
    void set_times(const Recording &recording, const RecordedJob &job);
    void set_tie(const std::string &text);
    void set_outlook(const Outlook &outlook);

    // "123" is the id of "123.0", of "123_4" and of PBS's "123.server".
    bool has_id(std::string_view wanted) const;

    std::string line() const; // with its end
    // False if the line makes no sense. It reuses this one's memory.
    bool read(std::string_view line);

    std::string name = {};     // its run's, which holds the time of MPI_Init
    std::string job_id = {};   // "123", or "123.0" for a step of Slurm's
    std::string array_id = {}; // "120_3" or "120_3.0"
    std::string program = {};
    std::string entry = {};
    int ranks = 0;
    int nodes = 0;
    int cores = 0;
    bool has_ended = false; // in MPI_Finalize, or if it is not watched, by exiting
    double seconds = 0;     // up to that, or to its last sign of life

    // These are 0 if it was not recorded.
    double recorded_seconds = 0;
    double mpi_seconds = 0; // the mean over the ranks
    double least_mpi_seconds = 0;
    double computing_seconds = 0; // the mean
    double most_computing_seconds = 0;
    int busiest_rank = 0;
    FaultyRanks faults = {};

    bool is_watched = true;
    Treatment got = Treatment::launcher;
    int renumbered = 0;
    std::string label = {}; // of its map
    std::string why = {};   // it got that
    std::uint32_t arm = 0;  // as in ArmGain

    // Where its job stood afterwards.
    JobState state = JobState::learning;
    Treatment next = Treatment::launcher;
    Move move = Move::safe;
    MoveLimit::By limited_by = MoveLimit::By::nobody;
    bool can_spread = false;
    bool is_map_held = false; // and a higher MOVE would allow it
    std::string tie = {};
    std::vector<Saving> predicted = {}; // one, if the job has had advice
    std::vector<ArmGain> measurements = {};
};

// Up to its first quote, since that starts a path.
std::string without_paths(const std::string &reason);

} // namespace radixrank
