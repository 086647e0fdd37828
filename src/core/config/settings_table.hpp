// The table of settings. A row feeds the environment reader, the config reader, and the options and
// help of the command.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace radixrank {

struct Settings;

// The commands that have an option for a setting. Each of these includes those before it.
enum class OptionOf { none, run, compare, bench };

struct SettingRow {
    bool is_switch() const { return value.empty(); }
    bool is_path(const std::string &text) const; // as its value
    std::string option() const;                  // "--cores-per-rank"

    std::string name;  // as in a config file; the variable is RADIXRANK_ and this in upper case
    std::string value; // what stands for its value in the help; empty for a switch
    std::string summary;
    // Checks the text, and stores what it means.
    std::function<void(Settings &, const std::string &text)> read;
    OptionOf option_of = OptionOf::run;
    std::string other_option = {}; // if the name would mean something else on a command line
    bool shared = true;        // it must be the same on all ranks; otherwise only rank 0's counts
    bool in_file = true;       // a config file may set it
    bool in_site_file = false; // the site config may set it
};

const std::vector<SettingRow> &settings_table();

// Null if there is none.
const SettingRow *find_setting(const std::string &name);

std::string variable_of(const std::string &name);

// As LEARN's value: the site config's folder, or else ~/radixrank.
constexpr std::string_view sites_folder_word = "@site";

// With $HOME for a leading ~/, which no shell has expanded in quotes or in a config file.
std::string from_home(const std::string &path);

// How the name of RUN_MARKER's file starts. No other file is removed.
constexpr const char *run_marker_prefix = ".radixrank-run-";

struct Value {
    bool is_none() const;

    std::string text;
    std::string source;     // for messages: "RADIXRANK_ORDER=1-0" or "job.cfg:3: order"
    bool from_site = false; // the user did not ask for it
};

// By name. An empty value counts as unset, and is left out.
using Values = std::map<std::string, Value>;

// Whether the setting is there, and is not "none".
bool names_file(const Values &values, const std::string &name);

} // namespace radixrank
