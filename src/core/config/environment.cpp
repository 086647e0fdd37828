#include "core/config/environment.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <unistd.h>

namespace radixrank {
namespace {

constexpr std::string_view prefix = "radixrank_";

bool is_ours(std::string_view entry) {
    const std::string_view start = entry.substr(0, prefix.size());
    return std::equal(prefix.begin(), prefix.end(), start.begin(), start.end(),
                      [](char ours, char theirs) {
                          return ours == theirs || (ours != '_' && ours - 'a' + 'A' == theirs);
                      });
}

std::string state_of(const Values &values, const std::string &key) {
    const auto value = values.find(key);
    return value == values.end() ? "unset" : quote(value->second.text);
}

// An order of none is the default, and may reach only some ranks.
std::string text_of(const Values &values, const std::string &key) {
    const auto value = values.find(key);
    const bool is_unset = value == values.end() || (key == "order" && value->second.is_none());
    return is_unset ? "" : value->second.text;
}

} // namespace

Environment::Environment(const std::vector<std::string> &entries) {
    std::vector<std::string> variables;
    for (const auto &key : settings_table())
        variables.push_back(variable_of(key.name));
    std::vector<std::string> strays;
    std::string hints;
    for (const auto &entry : entries) {
        const auto equals = entry.find('=');
        if (!is_ours(entry) || equals == std::string::npos)
            continue;
        const std::string name = entry.substr(0, equals);
        const std::string text(trim(std::string_view(entry).substr(equals + 1)));
        if (text.empty())
            continue;
        if (contains(variables, name)) {
            values[lower(name.substr(prefix.size()))] = {text, name + "=" + printable(text)};
        } else {
            strays.push_back(printable(name));
            hints += did_you_mean(name, variables);
        }
    }
    if (!strays.empty())
        warning = "warning: ignoring " + join(strays, ", ") + ", which this release does not " +
                  "know.\n" + hints + "The settings are " + join(variables, ", ") + ".";
}

std::vector<std::string> own_entries() {
    std::vector<std::string> entries;
    for (char **entry = environ; entry && *entry; entry++)
        if (is_ours(*entry))
            entries.emplace_back(*entry);
    return entries;
}

bool has_any_variable() {
    for (char **entry = environ; entry && *entry; entry++)
        if (is_ours(*entry) && !starts_with(*entry, "RADIXRANK_SITE_CONFIG="))
            return true;
    return false;
}

bool has_shared_setting() {
    const Values own = Environment(own_entries()).values;
    return std::any_of(
        settings_table().begin(), settings_table().end(),
        [&](const SettingRow &row) { return row.shared && own.count(row.name) > 0; });
}

void check_agreement(const Values &of_first, const Values &of_rank, int rank) {
    for (const auto &key : settings_table())
        if (key.shared && text_of(of_first, key.name) != text_of(of_rank, key.name))
            throw Error(variable_of(key.name) + " differs between ranks: it is " +
                            state_of(of_first, key.name) + " on rank 0 and " +
                            state_of(of_rank, key.name) + " on rank " + std::to_string(rank) + ".",
                        "Give all ranks the same value: set it on the launch line after `env`, or "
                        "pass it with Open MPI's -x.");
}

} // namespace radixrank
