#include "core/network/network.hpp"

#include "core/base/error.hpp"
#include "core/base/permutation.hpp"
#include "core/network/host_names.hpp"

namespace radixrank {
namespace {

class Groups {
public:
    explicit Groups(int size) : parents_(sequence(size)) {}

    int find(int item) {
        while (parents_[item] != item)
            item = parents_[item] = parents_[parents_[item]];
        return item;
    }

    void join(int a, int b) { parents_[find(a)] = find(b); }

private:
    std::vector<int> parents_;
};

// By the distance from the job's hosts: others, such as a fabric manager, may hang on a spine.
std::vector<int> heights_of(const Network &network, const std::vector<std::vector<int>> &hosts) {
    std::vector<int> heights(network.devices.size(), -1);
    std::vector<int> queue;
    for (const auto &ports : hosts)
        queue.insert(queue.end(), ports.begin(), ports.end());
    for (const int port : queue)
        heights[port] = 0;
    for (std::size_t i = 0; i < queue.size(); i++) {
        for (const auto &link : network.devices[queue[i]].links) {
            const auto &device = network.devices[link.to];
            if (device.is_switch && heights[link.to] < 0) {
                heights[link.to] = device.height > 0 ? device.height : heights[queue[i]] + 1;
                queue.push_back(link.to);
            }
        }
    }
    return heights;
}

} // namespace

void Network::connect(int a, int b, double speed) {
    devices[a].links.push_back({.to = b, .port = 0, .speed = speed});
    devices[b].links.push_back({.to = a, .port = 0, .speed = speed});
}

void Network::join_separate_parts() {
    Groups parts(count_of(devices));
    double slowest = 0;
    for (int device = 0; device < count_of(devices); device++) {
        for (const Link &link : devices[device].links) {
            slowest = slowest > 0 ? std::min(slowest, link.speed) : link.speed;
            if (devices[device].is_switch && devices[link.to].is_switch)
                parts.join(device, link.to);
        }
    }
    std::map<int, int> heights; // by part
    for (int device = 0; device < count_of(devices); device++)
        if (devices[device].is_switch)
            heights[parts.find(device)] =
                std::max(heights[parts.find(device)], devices[device].height);
    if (heights.size() < 2)
        return;
    added_top = count_of(devices);
    devices.push_back({.name = "top", .is_switch = true, .height = most_tiers + 1});
    for (int device = 0; device < added_top; device++)
        if (devices[device].is_switch && devices[device].height == heights[parts.find(device)])
            connect(added_top, device, slowest > 0 ? slowest : 1);
}

std::vector<std::vector<int>> Network::devices_of(const Words &hosts) const {
    // An adapter is named "HOST ADAPTER".
    HostNames names;
    for (int i = 0; i < count_of(devices); i++)
        if (!devices[i].is_switch)
            names.add(split(devices[i].name, " ").front(), i);
    std::vector<std::vector<int>> found;
    try {
        found = names.devices_of(hosts);
    } catch (const Error &error) {
        throw Error(error.what(), cure_for_missing_host).at(printable(source));
    }
    for (auto &list : found)
        std::stable_sort(list.begin(), list.end(),
                         [&](int a, int b) { return devices[a].name < devices[b].name; });
    return found;
}

SwitchTiers Network::tiers_of(const Words &hosts) const {
    const auto ports = devices_of(hosts);
    const auto heights = heights_of(*this, ports);
    Groups groups(count_of(devices));
    SwitchTiers tiers;
    for (int tier = 1; tier <= most_tiers; tier++) {
        for (int device = 0; device < count_of(devices); device++) {
            for (const auto &link : devices[device].links) {
                const auto [low, high] = std::minmax(heights[device], heights[link.to]);
                if (low > 0 && high + (low == high ? 1 : 0) <= tier)
                    groups.join(device, link.to);
            }
        }
        std::vector<std::vector<int>> switches(ports.size());
        for (std::size_t host = 0; host < ports.size(); host++)
            for (const int port : ports[host])
                for (const auto &link : devices[port].links)
                    if (devices[link.to].is_switch)
                        switches[host].push_back(groups.find(link.to));
        tiers.insert(tiers.begin(), tier_of(switches));
    }
    return tiers;
}

} // namespace radixrank
