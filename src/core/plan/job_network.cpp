#include "core/plan/job_network.hpp"

#include "core/base/text.hpp"
#include "core/config/site_config.hpp"
#include "core/network/network_source.hpp"
#include "core/plan/plan.hpp"

#include <set>

namespace radixrank {
namespace {

// Switches sort the nodes and add levels, which changes the ranks of a placement that is spelt out.
// So those that its user did not ask for count only if it mentions them. `depth` is that of the
// job's hierarchy without them.
bool is_spelt_out_without_switches(const Settings &settings, int depth) {
    using Kind = OrderSpec::Kind;
    if (settings.base == Base::launcher)
        return true;
    if (settings.hierarchy)
        return switch_levels(settings.hierarchy->with_open_count(1)) == 0;
    std::vector<OrderSpec> orders = {settings.order};
    for (const Rule &rule : Rule::parse_all(settings.rules))
        orders.push_back(OrderSpec::parse(rule.order));
    bool is_spelt_out = false;
    for (const OrderSpec &order : orders) {
        if (contains(order.names, "switch") || count_of(order.indices) > depth)
            return false;
        is_spelt_out = is_spelt_out || order.kind == Kind::indices || order.kind == Kind::names ||
                       order.kind == Kind::file || order.kind == Kind::random;
    }
    return is_spelt_out;
}

bool lists_all(const Network &network, const Words &hosts) {
    try {
        network.devices_of(hosts);
        return true;
    } catch (const Error &) {
        return false;
    }
}

// A launcher other than srun may give every node the variables of the first, and so its name.
Words hosts_as_named_in(const Network &network, const Job &job) {
    const std::set<std::string> distinct(job.slurm_names.begin(), job.slurm_names.end());
    const bool fit = distinct.size() == job.hosts.size() && distinct.count("") == 0 &&
                     lists_all(network, job.slurm_names);
    return fit && (network.is_slurms || !lists_all(network, job.hosts)) ? job.slurm_names
                                                                        : job.hosts;
}

JobNetwork with_switches_of(const std::string &source, const Job &job) {
    Words names = job.hosts;
    names.insert(names.end(), job.slurm_names.begin(), job.slurm_names.end());
    Network network = read_network(source, names);
    Words hosts = hosts_as_named_in(network, job);
    Detection detection = detect(job.positions, network.tiers_of(hosts));
    return {.detection = std::move(detection),
            .network = std::move(network),
            .hosts = std::move(hosts)};
}

} // namespace

JobNetwork JobNetwork::of(const Settings &settings, const Job &job) {
    if (settings.network == "none")
        return {.detection = detect(job.positions)};
    if (!settings.network.empty() && !settings.is_from_site("network"))
        return from_source(settings.source("network"),
                           [&] { return with_switches_of(settings.network, job); });

    JobNetwork found{.detection = detect(job.positions, tiers_from_slurm(job.slurm_addresses))};
    if (job.hosts.size() < 2)
        return found;
    const Layout &layout = found.detection.launch.layout;
    if (is_spelt_out_without_switches(settings, layout.depth())) {
        found.why_not_sites = "the settings spell out a placement without switches.";
        return found;
    }
    if (const SwitchTiers tiers = tiers_from_slingshot(job.slingshot_addresses);
        !tiers.empty() && switch_levels(layout.levels()) == 0)
        found.detection = detect(job.positions, tiers);
    if (!settings.network.empty())
        try_file_of(settings.values.at("network"),
                    [&] { found = with_switches_of(settings.network, job); });
    return found;
}

} // namespace radixrank
