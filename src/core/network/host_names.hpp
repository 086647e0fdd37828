// Finds a job's hosts among the names of a network's file, where either may lack the domain.
#pragma once

#include "core/base/text.hpp"

#include <map>

namespace radixrank {

class HostNames {
public:
    void add(std::string_view name, int device);

    // The devices of each host. Letter case does not count, and an exact name wins. Throws if a
    // host is not there, if several names could be it, or if two hosts would have one name.
    std::vector<std::vector<int>> devices_of(const Words &hosts) const;

private:
    // Empty if there is none.
    std::string name_of(const std::string &host) const;
    Words names_starting_with(const std::string &prefix) const;

    std::map<std::string, std::vector<int>> devices_; // by name, in lower case
    std::string domain_;                              // the first that a name has
    bool has_several_domains_ = false;
};

} // namespace radixrank
