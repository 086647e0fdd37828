// One step of the random program, and the kinds of step.
#ifndef TEST_DIFFERENTIAL_STEP_HPP
#define TEST_DIFFERENTIAL_STEP_HPP

#include "../common.h"

#include <cstdint>
#include <initializer_list>
#include <vector>

using Ints = std::vector<int>;

// SplitMix64: cheap to seed, and the same with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }
    int below(int limit) { return static_cast<int>(next() % limit); }
    bool one_in(int cases) { return below(cases) == 0; }

    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(static_cast<int>(choices.size()))];
    }

private:
    std::uint64_t state_;
};

// Each step has its own generators, so what a communicator's members draw in one step cannot put
// them out of line with the other ranks in the next.
struct Step {
    Step(MPI_Comm communicator, std::uint64_t seed)
        : comm(communicator), rank(rank_in(comm)), size(size_of(comm)), shared(seed),
          own(shared.next() + rank) {}

    MPI_Comm comm;
    int rank;
    int size;
    Random shared; // gives all members the same numbers
    Random own;    // gives each member different ones
    bool allows_persistent = true;
};

// A kind of step that returns a communicator adds it to those that later steps choose from.

// collectives.cpp
void bcast(Step &step);
void reduce(Step &step);
void allgather(Step &step);
void other_collective(Step &step);
void large_collective(Step &step); // blocking, and above every default switch-over size

// operations.cpp
void user_operation(Step &step);
void floating_point_sum(Step &step);

// neighbours.cpp
MPI_Comm dense_graph(Step &step);
void neighbour_collectives(Step &step);

// nonblocking.cpp
void crossed_starts(Step &step);
MPI_Comm idup_in_flight(Step &step);

// communicators.cpp
MPI_Comm fresh_copy(MPI_Comm comm); // the same ranks, without attributes or earlier calls
MPI_Comm create_communicator(Step &step);
MPI_Comm intercommunicator(Step &step);
void renumbered_communicator(Step &step);
void ordered_write(Step &step);

// callbacks.cpp
void attribute(Step &step);
bool has_copy_callback(MPI_Comm comm);
void set_finalize_callbacks(std::uint64_t seed);

// threads.cpp
void concurrent_collectives(Step &step);
void error_beside_collective(Step &step);

// bad_arguments.cpp
void bad_on_all_ranks(Step &step);
void bad_on_root(Step &step);

// over_2_gib.cpp
void bcast_over_2_gib(Step &step);

#endif
