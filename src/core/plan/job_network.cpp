#include "core/plan/job_network.hpp"

#include "core/base/text.hpp"
#include "core/config/site_config.hpp"
#include "core/network/network_source.hpp"
#include "core/plan/plan.hpp"

#include <set>

namespace radixrank {
namespace {

std::vector<OrderSpec> orders_in(const Settings &settings) {
    std::vector<OrderSpec> orders = {settings.order};
    for (const Rule &rule : Rule::parse_all(settings.rules))
        orders.push_back(OrderSpec::parse(rule.order));
    return orders;
}

// Switches sort the nodes, and add a level that a list of names takes to be the slowest. So where
// a user has spelt a placement out and left them out, they would give other ranks than the user
// asked for. `depth` is that of the job's hierarchy without those switches.
bool is_spelt_out_without_switches(const Settings &settings, int depth) {
    using Kind = OrderSpec::Kind;
    if (settings.order.kind == Kind::automatic)
        return false;
    if (settings.base == Base::launcher)
        return true;
    if (settings.hierarchy)
        return switch_levels(settings.hierarchy->with_open_count(1)) == 0;
    bool is_spelt_out = false;
    for (const OrderSpec &order : orders_in(settings)) {
        if (contains(order.names, "switch") || count_of(order.indices) > depth)
            return false;
        is_spelt_out = is_spelt_out || order.kind == Kind::indices || order.kind == Kind::names ||
                       order.kind == Kind::file || order.kind == Kind::random;
    }
    return is_spelt_out;
}

// Slurm's come first, since orders of numbers may count on the levels that they give.
JobNetwork with_switches_of_addresses(const Settings &settings, const Job &job) {
    Detection detection =
        detect(job.positions,
               job.slurm_addresses.empty() ? SwitchTiers() : tiers_from_slurm(job.slurm_addresses));
    const Layout &layout = detection.launch.layout;
    if (switch_levels(layout.levels()) == 0 && job.slingshot_addresses.size() > 2) {
        const SwitchTiers tiers = tiers_from_slingshot(job.slingshot_addresses);
        if (!tiers.empty() && !is_spelt_out_without_switches(settings, layout.depth()))
            detection = detect(job.positions, tiers);
    }
    return {.detection = std::move(detection)};
}

Network network_for(const Settings &settings, const Job &job) {
    Words names = job.hosts;
    names.insert(names.end(), job.slurm_names.begin(), job.slurm_names.end());
    return read_network(settings.network, names);
}

// A launcher other than srun may give every node the variables of the first, and so its name.
Words hosts_as_named_in(const Network &network, const Job &job) {
    const std::set<std::string> distinct(job.slurm_names.begin(), job.slurm_names.end());
    const bool fit = distinct.size() == job.hosts.size() && distinct.count("") == 0 &&
                     !host_outside(network, job.slurm_names);
    return fit && (network.is_slurms || host_outside(network, job.hosts)) ? job.slurm_names
                                                                          : job.hosts;
}

JobNetwork with_switches_of(Network network, Words hosts, const Job &job) {
    Detection detection = detect(job.positions, network.tiers_of(hosts));
    return {.detection = std::move(detection),
            .network = std::move(network),
            .hosts = std::move(hosts)};
}

JobNetwork with_sites_network(const Settings &settings, const Job &job) {
    JobNetwork without = with_switches_of_addresses(settings, job);
    Network network;
    if (job.hosts.size() < 2) {
        without.why_not_sites = "the job has one node.";
    } else if (is_spelt_out_without_switches(settings, without.detection.launch.layout.depth())) {
        without.why_not_sites = "the settings give a placement without switches.";
    } else if (!try_file_of(settings.values.at("network"),
                            [&] { network = network_for(settings, job); })) {
        without.why_not_sites = "it cannot be read.";
    } else {
        const Words hosts = hosts_as_named_in(network, job);
        const auto stranger = host_outside(network, hosts);
        if (!stranger)
            return with_switches_of(std::move(network), hosts, job);
        without.why_not_sites = *stranger;
    }
    return without;
}

} // namespace

JobNetwork JobNetwork::of(const Settings &settings, const Job &job) {
    if (settings.network.empty())
        return with_switches_of_addresses(settings, job);
    if (settings.network == "none")
        return {.detection = detect(job.positions)};
    if (settings.is_from_site("network"))
        return with_sites_network(settings, job);
    Network network =
        from_source(settings.source("network"), [&] { return network_for(settings, job); });
    const Words hosts = hosts_as_named_in(network, job);
    return from_source(variable_of("network"),
                       [&] { return with_switches_of(std::move(network), hosts, job); });
}

std::optional<std::string> host_outside(const Network &network,
                                        const std::vector<std::string> &hosts) {
    try {
        network.devices_of(hosts);
        return std::nullopt;
    } catch (const Error &error) {
        return std::string(split(error.what(), "\n").front());
    }
}

} // namespace radixrank
