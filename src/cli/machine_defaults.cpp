#include "cli/machine_defaults.hpp"

#include "cli/machine_options.hpp"
#include "core/config/environment.hpp"
#include "core/config/site_config.hpp"
#include "core/network/network_source.hpp"
#include "core/plan/job_network.hpp"

namespace radixrank {
namespace {

// Whether the network, and the routes if any, can be used for `hosts`. It erases routes that
// cannot.
bool check_network(Values &values, const std::vector<std::string> &hosts) {
    const Value &value = values.at("network");
    Network network;
    if (!try_file_of(value, [&] { network = read_network(value.text, hosts); }))
        return false;
    if (const auto stranger = host_outside(network, hosts); stranger && value.from_site) {
        say(value.source + " is left out: " + *stranger);
        return false;
    }
    if (names_file(values, "routes") && values.at("routes").from_site) {
        const Value &routes = values.at("routes");
        if (!try_file_of(routes, [&] { Routes::of(network, hosts, routes.text); }))
            values.erase("routes");
    }
    return true;
}

bool states_switches(const Arguments &arguments) {
    return arguments.has("--hierarchy") && arguments.read("--hierarchy", [](const auto &text) {
        return switch_levels(Hierarchy::parse(text).with_open_count(1)) > 0;
    });
}

void add_default_network(Arguments &arguments) {
    Values own = Environment(own_entries()).values;
    if (arguments.has("--routes"))
        own["routes"] = {.text = arguments.text("--routes"), .source = "--routes"};
    Values values = values_in_force(own);
    if (!names_file(values, "network") || !check_network(values, stated_hosts(arguments).names()))
        return;
    for (const std::string name : {"network", "routes"}) {
        if (names_file(values, name) && !arguments.has("--" + name)) {
            say("using " + values.at(name).source);
            arguments.values["--" + name] = {values.at(name).text};
        }
    }
}

} // namespace

LevelCosts default_costs(const std::vector<Level> &levels) {
    LevelCosts costs = LevelCosts::usual(levels);
    const Values values = values_in_force(Environment(own_entries()).values);
    if (names_file(values, "costs")) {
        const Value &value = values.at("costs");
        if (try_file_of(value, [&] { costs = LevelCosts::read(value.text, levels); }))
            say("using " + value.source);
    }
    return costs;
}

Arguments with_default_network(Arguments arguments) {
    // Slurm's allocation does not count: a map is often made for another job than the present one.
    const bool has_hosts = arguments.has("--hosts") || arguments.has("--hostfile");
    if (has_hosts && !arguments.has("--network") && !states_switches(arguments))
        add_default_network(arguments);
    for (const char *option : {"--network", "--routes"})
        if (lower(arguments.text(option)) == "none")
            arguments.values.erase(option);
    return arguments;
}

} // namespace radixrank
