// The site config: an installation's own description of the machine and its rules for LEARN,
// beneath all users' settings.
#pragma once

#include "core/base/error.hpp"
#include "core/config/config_file.hpp"

namespace radixrank {

// The file that a user's site_config names, or else the installation's. Empty if there is none.
std::string site_config_path(const Values &values);

// Checked, and with its paths made absolute. If it has a mistake, only `problem` is set: a rule
// that is left out might be the one that holds the others back.
ConfigFile read_site_config(const std::string &path);

// Adds to a user's `values` what they lack and the site has.
void add_site_values(Values site, Values &values);

// A user cannot mend a site's file, so a fault in one is only a warning.
inline void warn_of_site_fault(std::string_view fault) {
    say({"warning: going on without the ", fault});
}

// Runs `use`, which reads the file that `value` names, and says whether that worked. A fault in a
// user's own file is thrown.
template <class Use>
bool try_file_of(const Value &value, Use use) {
    try {
        from_source(value.source, use);
        return true;
    } catch (const Error &error) {
        if (!value.from_site)
            throw;
        warn_of_site_fault(error.what());
        return false;
    }
}

} // namespace radixrank
