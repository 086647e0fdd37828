#include "cli/machine_defaults.hpp"

#include "cli/machine_options.hpp"
#include "core/config/environment.hpp"
#include "core/config/site_config.hpp"
#include "core/network/network_source.hpp"

namespace radixrank {
namespace {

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
    if (!names_file(values, "network"))
        return;
    const Words hosts = stated_hosts(arguments).names();
    Network network;
    const auto read = [&] {
        network = read_network(values.at("network").text, hosts);
        network.devices_of(hosts);
    };
    if (!try_file_of(values.at("network"), read))
        return;
    if (names_file(values, "routes") && values.at("routes").from_site &&
        !try_file_of(values.at("routes"),
                     [&] { Routes::of(network, hosts, values.at("routes").text); }))
        values.erase("routes");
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
