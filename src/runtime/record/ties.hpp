// Notices what a running rank does that ties it to its place outside MPI. docs/learning.md lists
// the ties.
#pragma once

#include <string>

namespace radixrank {

// At start-up.
void hook_ties();

// Once start-up has succeeded. Rank 0 never moves, so its own files tie nothing.
void start_watching_ties(bool is_rank_0) noexcept;

// Only a process's first is kept. `what` must last: "called MPI_Comm_split_type". If `path` is
// given, it follows that. A signal handler may call it.
void note_tie(const char *what, const char *path = nullptr) noexcept;

// One that has been waited for is a tie.
void look_for_children() noexcept;

// "rank 3 called MPI_Comm_split_type"; empty if there is none so far.
std::string own_tie(int rank);

} // namespace radixrank
