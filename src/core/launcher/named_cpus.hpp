// The CPUs that a user has named to a launcher, as to keep two jobs on a node apart.
#pragma once

#include "core/launcher/launchers.hpp"

namespace radixrank {

struct NamedCpus {
    enum Kind { cpus, excluded_cpus, logical_cores, logical_threads };

    Kind kind = cpus;
    std::vector<int> numbers = {};
};

// Those of `options`, the launcher's command line, come first. A value that lists no numbers, such
// as "allcores", is left out.
std::vector<NamedCpus> cpus_named_to(const Launcher &launcher, const Words &options,
                                     const Variables &variables);

// Of a list such as "0x3,c0*2".
std::vector<int> cpus_in_masks(std::string_view list);

} // namespace radixrank
