// The options of the commands that start a launch line.
#pragma once

#include "cli/command.hpp"
#include "core/config/settings_table.hpp"
#include "tool/launch/verified_run.hpp"

namespace radixrank {

Option library_option();

// --via, and whether it is "launcher".
Option via_option();
bool goes_via_launcher(const Arguments &arguments);

// An option for each setting that the command takes, and --library.
std::vector<Option> setting_options(OptionOf command);

// The options of `run` that give these variables.
Words as_options(const Variables &settings);

// The launch line, the library, --timeout, and the settings given as options, which are checked.
LaunchSetup launch_setup_from(const Arguments &arguments);

// A file installed with this command, or beside it in a build folder; `folder` is relative to ours.
std::string own_file(const std::string &folder, const std::string &name);
std::string library_path(const Arguments &arguments);

// Paths made absolute, since ranks may start in another folder.
std::string with_absolute_path(const std::string &order);

// --orders, checked, and with absolute paths.
Words orders_from(const Arguments &arguments);

} // namespace radixrank
