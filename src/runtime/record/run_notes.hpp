// Leaves a note beside the run's file in LEARN's history, since rank 0 may never hear what another
// rank has done.
#pragma once

#include "core/learn/history.hpp"

namespace radixrank {

// `rank` is the program's. Without this, no note is left.
void prepare_notes(const std::string &run_path, int rank);

// "rank 3 " and the parts. Only the first of each kind is kept. It waits some seconds at most, and
// ignores failures. A signal handler may call it, also within malloc.
void leave_note(Note kind, std::initializer_list<std::string_view> parts) noexcept;

} // namespace radixrank
