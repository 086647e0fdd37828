#include "core/plan/job_network.hpp"

#include "core/base/text.hpp"
#include "core/config/site_config.hpp"
#include "core/plan/plan.hpp"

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
// asked for. `depth` is that of the job's hierarchy without the site's switches.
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

JobNetwork with_slurms_network(const Job &job) {
    return {.detection =
                detect(job.positions, job.addresses.empty() ? SwitchTiers()
                                                            : tiers_from_addresses(job.addresses))};
}

JobNetwork with_sites_network(const Settings &settings, const Job &job) {
    JobNetwork without = with_slurms_network(job);
    Network network;
    if (job.hosts.size() < 2) {
        without.why_not_sites = "the job has one node.";
    } else if (is_spelt_out_without_switches(settings, without.detection.launch.layout.depth())) {
        without.why_not_sites = "the settings give a placement without switches.";
    } else if (!try_file_of(settings.values.at("network"),
                            [&] { network = Network::read(settings.network); })) {
        without.why_not_sites = "it cannot be read.";
    } else if (const auto stranger = host_outside(network, job.hosts)) {
        without.why_not_sites = *stranger;
    } else {
        Detection detection = detect(job.positions, network.tiers_of(job.hosts));
        return {.detection = std::move(detection), .network = std::move(network)};
    }
    return without;
}

} // namespace

JobNetwork JobNetwork::of(const Settings &settings, const Job &job) {
    if (settings.network.empty())
        return with_slurms_network(job);
    if (settings.network == "none")
        return {.detection = detect(job.positions)};
    if (settings.is_from_site("network"))
        return with_sites_network(settings, job);
    Network network =
        from_source(settings.source("network"), [&] { return Network::read(settings.network); });
    const SwitchTiers tiers =
        from_source(variable_of("network"), [&] { return network.tiers_of(job.hosts); });
    return {.detection = detect(job.positions, tiers), .network = std::move(network)};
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
