// Lists of names in Slurm's notation, such as node[01-04,7]-ib,login.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

// Cuts at `separators` that stand outside brackets, and leaves out empty pieces.
std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separators);

// Commas, semicolons or blanks separate the items. A name that repeats is given once. Throws past
// the limits of NameCount.
Words expand_names(std::string_view list);

// The size of all the lists in one file or option. Counting takes no memory.
class NameCount {
public:
    // Both throw once there are more than 2^20 names, or 64 MiB of them.
    void add_list(std::string_view list);
    void add(double names, std::size_t bytes = 0);

private:
    double names_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace radixrank
