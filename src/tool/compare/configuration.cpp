#include "tool/compare/configuration.hpp"

#include "core/base/file.hpp"
#include "core/config/environment.hpp"
#include "tool/launch/candidates.hpp"

#include <filesystem>

namespace radixrank {
namespace {

constexpr int most_combinations = 32;

// "3-0-2-1 of node_0:2,node:2,core_2:2,core:2"
Configuration of_split_levels(const std::string &order, const std::string &hierarchy) {
    from_source(quote(order), [&] { OrderSpec::parse(order); });
    from_source(quote(hierarchy), [&] { Hierarchy::parse(hierarchy); });
    return {.order = order,
            .name = order + " of " + hierarchy,
            .settings = {{variable_of("hierarchy"), hierarchy}}};
}

Configuration of_map_file(const std::string &path) {
    read_text_file(path, 256 * mebibyte);
    return {.order = "file:" + std::filesystem::absolute(path).string(), .name = "file:" + path};
}

const SettingRow &setting_to_try(std::string name) {
    name = replaced(lower(name.erase(0, name.find_first_not_of('-'))), "-", "_");
    name = replaced(name, "radixrank_", "");
    if (name == "order" || name == "hierarchy")
        throw Error("this belongs to the order.",
                    "Write --orders ORDER, or --orders 'ORDER of HIERARCHY'.");
    if (name == "report" || name == "on_error")
        throw Error("compare needs this setting for itself.", "Leave it out.");
    if (const SettingRow *row = find_setting(name))
        return *row;
    Words names;
    for (const SettingRow &row : settings_table())
        names.push_back(row.name);
    throw Error("there is no setting " + quote(name) + ".",
                did_you_mean(name, names) +
                    "Write one as in --try collectives=all or --try hsplit.");
}

void check_baseline_lacks(const SettingRow &row, const std::string &value,
                          const LaunchSetup &setup) {
    const std::string variable = variable_of(row.name);
    for (const std::string &word : setup.launch.command)
        if (word.find(variable + "=") != std::string::npos || word == variable)
            throw Error("the launch line sets " + variable + " for every run.",
                        "Take it out of the launch line.");
    const Values values = settings_in_force(setup).values;
    const auto found = values.find(row.name);
    if (found != values.end() && (row.is_switch() || lower(found->second.text) == lower(value)))
        throw Error("the baseline has this setting too, from " + found->second.source + ".",
                    "Leave it out there, so that there are runs without it.");
}

TriedSettings parse_tried(const std::string &argument, const LaunchSetup &setup) {
    std::string_view rest = argument;
    const SettingRow &row = setting_to_try(std::string(trim(take(rest, "="))));
    std::string value(trim(rest));
    if (row.is_switch() && !value.empty() && value != "1")
        throw Error("this setting takes no value.", "Write --try " + row.name + ".");
    if (!row.is_switch() && value.empty())
        throw Error("this setting needs a value.",
                    "Write --try " + row.name + "=" + row.value + ": " + row.summary + ".");
    const std::string text = row.is_switch() ? row.name : row.name + "=" + value;
    if (row.is_switch())
        value = "1";
    else if (row.is_path(value))
        value = std::filesystem::absolute(value).string();
    check_baseline_lacks(row, value, setup);
    TriedSettings tried{.variables = {{variable_of(row.name), value}}, .text = text};
    settings_in_force(setup, tried.variables);
    return tried;
}

} // namespace

Configuration Configuration::of(const std::string &order) {
    return {.order = order, .name = lower(order) == "none" ? "default" : order};
}

bool Configuration::changes_hierarchy() const {
    const Words names = {"hierarchy", "select",      "cores_per_rank",
                         "network",   "site_config", "config"};
    return std::any_of(names.begin(), names.end(),
                       [&](const auto &name) { return settings.count(variable_of(name)) != 0; });
}

std::vector<Configuration> parse_configurations(const std::string &argument) {
    std::string text(trim(argument));
    for (const char *unnamed : {"a map", "another map", "graph map", "an order of split levels"})
        if (lower(text) == unnamed || starts_with(lower(text), std::string(unnamed) + " in tiles"))
            throw Error(quote(text) + " does not say which.",
                        "Name the file from `radixrank advise RECORDING --output FILE`, or give "
                        "--profile RECORDING in place of --orders.");
    if (lower(text) == "the default")
        text = "default";
    if (starts_with(lower(text), "order "))
        text = std::string(trim(text.substr(text.find(' '))));

    std::error_code ignored;
    // No other kind of order has these characters.
    if (text.find_first_of("/.") != std::string::npos &&
        std::filesystem::is_regular_file(text, ignored))
        return {of_map_file(text)};
    const std::string of = " of ";
    if (const auto at = text.find(of);
        at != std::string::npos && !starts_with(lower(text), "file:"))
        return {of_split_levels(text.substr(0, at), text.substr(at + of.size()))};

    std::vector<Configuration> configurations;
    for (const std::string &order : split_orders({text})) {
        const OrderSpec spec = OrderSpec::parse(order);
        configurations.push_back(spec.kind == OrderSpec::Kind::file ? of_map_file(spec.path)
                                                                    : Configuration::of(order));
    }
    return configurations;
}

std::vector<TriedSettings> combinations_of(const Words &arguments, const LaunchSetup &setup) {
    std::vector<TriedSettings> combinations = {{}};
    Words seen;
    for (const std::string &argument : arguments) {
        const TriedSettings added = from_source("--try " + printable(argument),
                                                [&] { return parse_tried(argument, setup); });
        if (contains(seen, added.text))
            continue;
        seen.push_back(added.text);
        for (int i = 0, before = count_of(combinations); i < before; i++) {
            TriedSettings both = combinations[i];
            both.text += (both.text.empty() ? "" : " and ") + added.text;
            if (both.variables.insert(*added.variables.begin()).second)
                combinations.push_back(both);
        }
        if (count_of(combinations) > most_combinations)
            throw Error("--try gives more than " + std::to_string(most_combinations) +
                            " combinations of settings.",
                        "Try fewer at a time.");
    }
    combinations.erase(combinations.begin());
    return combinations;
}

std::vector<Configuration> with_and_without(const Configuration &baseline,
                                            std::vector<Configuration> orders,
                                            const std::vector<TriedSettings> &tried) {
    if (tried.empty())
        return orders;
    const auto is_baseline = [&](const Configuration &other) {
        return other.order == baseline.order && other.settings == baseline.settings;
    };
    orders.erase(std::remove_if(orders.begin(), orders.end(), is_baseline), orders.end());
    std::vector<Configuration> all = orders;
    orders.insert(orders.begin(), baseline);
    for (const TriedSettings &settings : tried) {
        for (Configuration configuration : orders) {
            configuration.name += " with " + settings.text;
            for (const auto &[variable, value] : settings.variables)
                configuration.settings[variable] = value;
            all.push_back(configuration);
        }
    }
    return all;
}

Settings settings_in_force(const LaunchSetup &setup, Variables own) {
    own.emplace(variable_of("order"), "none"); // each run has its own
    own.merge(own_variables(setup));
    return settings_of(own);
}

} // namespace radixrank
