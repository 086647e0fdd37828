// What a comparison's candidate runs with, and how users write that.
#pragma once

#include "core/config/settings.hpp"
#include "tool/launch/verified_run.hpp"

namespace radixrank {

struct Configuration {
    // Under the name "default" if it is the launcher's order.
    static Configuration of(const std::string &order);

    // Whether its own settings may rightly give the job another hierarchy than the baseline's.
    bool changes_hierarchy() const;

    std::string order;
    std::string name;             // for people, with the settings that are tried
    Variables settings = {};      // beyond those of all candidates
    std::string levels = {};      // the order by level names, if it has them
    std::string description = {}; // what `advise` calls a map
};

// One argument of --orders, in any form in which `advise` prints an order. Map files are checked,
// and get absolute paths.
std::vector<Configuration> parse_configurations(const std::string &argument);

// Settings to run with, and their text for a name: "collectives=all and hsplit".
struct TriedSettings {
    Variables variables;
    std::string text;
};

// Each combination of the arguments of --try but the empty one. Several values of one setting are
// alternatives. Throws if one is invalid, or could make no difference to `setup`.
std::vector<TriedSettings> combinations_of(const Words &arguments, const LaunchSetup &setup);

// The candidates besides the baseline: `orders`, and then each of them and the baseline under each
// of `tried`.
std::vector<Configuration> with_and_without(const Configuration &baseline,
                                            std::vector<Configuration> orders,
                                            const std::vector<TriedSettings> &tried);

// Those that a run gets from `own`, the options and the environment. Throws if they are invalid.
Settings settings_in_force(const LaunchSetup &setup, Variables own = {});

} // namespace radixrank
