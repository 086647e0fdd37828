// Runs a launch line as if it had taken this process's place, and learns whether the library ran.
#pragma once

#include "tool/launch/verified_run.hpp"

namespace radixrank {

// Returns the launch's exit status, or dies of its signal. Signals sent to this process go on to
// it. If it succeeds though rank 0 never reached the library, this says so.
int run_supervised(LaunchSetup setup);

} // namespace radixrank
