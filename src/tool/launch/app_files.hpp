// Files from which a launcher takes more of its line: Open MPI's --app, Hydra's -configfile and
// those that it reads unasked, and srun's --multi-prog.
#pragma once

#include "tool/launch/launch.hpp"

#include <functional>

namespace radixrank {

// Takes a launcher's name and its arguments, and gives them as they must be.
using LineChange = std::function<Words(const Words &)>;

// If `change` alters a file's line, the launcher gets an altered copy, or this throws if it cannot.
// `options` are the places of the launcher's own options in the command.
void change_app_files(Launch &launch, const std::vector<std::size_t> &options,
                      const LineChange &change);

} // namespace radixrank
