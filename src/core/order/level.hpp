// A level of a hierarchy, and the names that hardware levels go by.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace radixrank {

struct Level {
    int count = 1;         // children per parent; the most, where parents differ
    std::string name = {}; // empty if it has none
    // Every name that selects it, outermost first: a socket with one NUMA domain is both.
    std::vector<std::string> aliases = {};
};

// By level: the cost of a byte between slots that part there.
using Distances = std::vector<double>;

// Lower case, with hwloc's and Slurm's words turned into ours ("Package" is "socket").
std::string canonical_level_name(std::string_view name);

// The names that an order may use even where the machine has no such level.
const std::vector<std::string> &standard_level_names();

// "node:2,socket:2,core:4", or "2,2,2,4" for levels without names.
std::string describe(const std::vector<Level> &levels);

std::vector<int> counts_of(const std::vector<Level> &levels);

// The product of the counts, which must fit.
int size_of(const std::vector<Level> &levels);

// The level named "node". Failing that the first, if it has no name; otherwise -1.
int node_level(const std::vector<Level> &levels);

// How many levels, from the outermost, are switches above the nodes.
int switch_levels(const std::vector<Level> &levels);

// Its name, or "level2" if it has none.
std::string level_label(const std::vector<Level> &levels, int level);

} // namespace radixrank
