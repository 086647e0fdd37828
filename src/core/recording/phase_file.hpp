// A recording's phases.csv, which says in which phase the traffic between two ranks flows.
#pragma once

#include "core/matrix/traffic.hpp"

#include <string>
#include <string_view>

namespace radixrank {

constexpr const char *phase_file_name = "phases.csv";
constexpr const char *phase_file_head = "phase,sender,receiver,bytes,messages\n";

std::string phase_file_text(const std::vector<Traffic> &by_phase);

// `by_phase` has an entry for each phase, which knows the number of ranks.
void read_phase_flows(std::string_view text, const std::string &path,
                      std::vector<Traffic> &by_phase);

} // namespace radixrank
