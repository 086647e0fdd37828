// Lists of host names, as users and Slurm write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace radixrank {

// "a,b c" or "node[01-04,7]-ib". A name that repeats counts once.
std::vector<std::string> expand_hosts(std::string_view text);

// The first word of each line of a launcher's host file, without a ":count".
std::vector<std::string> read_host_file(const std::string &path);

} // namespace radixrank
