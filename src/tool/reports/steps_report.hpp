// What `radixrank jobs --job` prints: for each step its verdict, what was changed, and why.
#pragma once

#include "tool/usage/usage.hpp"

namespace radixrank {

std::string steps_text(const Usage &usage);
std::string steps_json(const Usage &usage);
std::string steps_csv(const Usage &usage);

} // namespace radixrank
