// Settings from environment variables.
#pragma once

#include "core/config/settings_table.hpp"

namespace radixrank {

struct Environment {
    // From "NAME=value" entries, of which those for other programs are ignored.
    explicit Environment(const std::vector<std::string> &entries);

    Values values;
    std::string warning; // about RADIXRANK_ variables that are not settings; empty if none
};

// This process's entries that Environment would not ignore.
std::vector<std::string> own_entries();

// Whether there is any such entry but RADIXRANK_SITE_CONFIG, which asks for nothing. It allocates
// nothing.
bool has_any_variable();

// Whether this process has a variable that all ranks must have alike.
bool has_shared_setting();

// Throws if a shared setting differs between rank 0 and `rank`.
void check_agreement(const Values &of_first, const Values &of_rank, int rank);

} // namespace radixrank
