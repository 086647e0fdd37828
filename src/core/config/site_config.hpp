// The site config: an installation's own description of the machine, beneath all users' settings.
#pragma once

#include "core/base/error.hpp"
#include "core/config/settings_table.hpp"

namespace radixrank {

// Adds to a user's `values` what they lack and the site config has, with its paths made absolute.
// The file is the one that their site_config names, or else the installation's, if it has one.
void add_site_values(Values &values);

// Runs `use`, which reads the file that `value` names, and says whether that worked. A user cannot
// mend a site's file, so a fault in one is only a warning. A fault in the user's own is thrown.
template <class Use>
bool try_file_of(const Value &value, Use use) {
    try {
        from_source(value.source, use);
        return true;
    } catch (const Error &error) {
        if (!value.from_site)
            throw;
        say({"warning: going on without the ", error.what()});
        return false;
    }
}

} // namespace radixrank
