// Gets the library and its settings to every rank of a launch line that knows of neither.
#pragma once

#include "tool/launch/launch.hpp"

namespace radixrank {

// Adds `library` to the user's own LD_PRELOAD, and `settings` to the environment, and asks each
// launcher to forward them. Only words that would undo this are changed, also in app files.
// The command may then start with a shell, so change nothing in it afterwards.
Launch inject(Launch launch, const std::string &library, const Variables &settings);

// Gets `variables` to the ranks, and nothing else that the launch line would not.
Launch forwarding(Launch launch, const Variables &variables);

} // namespace radixrank
