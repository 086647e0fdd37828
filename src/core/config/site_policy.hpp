// What the site config's `learn`, `move` and `by_program` mean for one job.
#pragma once

#include "core/config/settings.hpp"

namespace radixrank {

// Sets the folder of LEARN and its limit, as far as the user has not. `programs` has the names and
// paths of each program of the launch, and the most cautious of their rules counts.
// `order_of_launch` says how the launch has an order of its own, or is empty.
void follow_site(Settings &settings, const std::vector<Words> &programs,
                 const std::string &order_of_launch);

// For all programs: the user's, or else the site's. Empty if neither has one.
std::string folder_of_learn(const Settings &settings);

// The rule of `by_program` that gives this program and no other that `move`.
std::string rule_text(const std::string &program, Move move);

} // namespace radixrank
