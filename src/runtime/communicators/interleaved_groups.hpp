// Works round a fault of MPICH 5 that a reordered world would bring out in ordinary programs.
//
// One side of an intercommunicator is the "low" one, which sends first in collectives. In MPICH 5
// each member decides that alone, by whether its launcher rank is below that of the other side's
// first member. If the sides' launcher ranks interleave, members disagree, and collectives may
// hang.
#pragma once

namespace radixrank {

bool may_hang_between_interleaved_groups();

// Does nothing under other MPIs. Call it before any other hook of those calls is set.
void hook_interleaved_groups();

} // namespace radixrank
