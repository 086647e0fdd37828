#include "core/network/network.hpp"

#include "core/base/file.hpp"
#include "core/base/permutation.hpp"
#include "core/network/infiniband.hpp"
#include "core/network/slurm.hpp"

namespace radixrank {
namespace {

constexpr int most_tiers = 8;

std::string short_name(std::string_view host) { return lower(host.substr(0, host.find('.'))); }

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

Network Network::read(const std::string &path) {
    const std::string text = read_text_file(path, 256 * mebibyte);
    Network network =
        is_ibnetdiscover(text) ? parse_ibnetdiscover(text, path) : parse_slurm_topology(text, path);
    network.path = path;
    return network;
}

std::vector<std::vector<int>> Network::devices_of(const std::vector<std::string> &hosts) const {
    // An adapter is named "HOST ADAPTER".
    std::map<std::string, std::vector<int>> ports;
    for (int i = 0; i < count_of(devices); i++)
        if (!devices[i].is_switch && !devices[i].links.empty())
            ports[short_name(split(devices[i].name, " ").front())].push_back(i);
    std::vector<std::vector<int>> found;
    for (const auto &host : hosts) {
        const auto entry = ports.find(short_name(host));
        if (entry == ports.end())
            throw Error("the host " + quote(host) + " is not in this network.",
                        ports.empty()
                            ? "It has no hosts."
                            : "Its hosts have names like " + quote(ports.rbegin()->first) + ".")
                .at(printable(path));
        auto &list = found.emplace_back(entry->second);
        std::stable_sort(list.begin(), list.end(),
                         [&](int a, int b) { return devices[a].name < devices[b].name; });
    }
    return found;
}

SwitchTiers Network::tiers_of(const std::vector<std::string> &hosts) const {
    const auto ports = devices_of(hosts);
    const auto heights = heights_of(*this, ports);
    Groups groups(count_of(devices));
    for (const auto &host : ports)
        for (const int port : host)
            groups.join(port, host.front());
    SwitchTiers tiers;
    for (int height = 1; height <= most_tiers; height++) {
        const auto counts = [&](int device) {
            return heights[device] >= 0 && heights[device] <= height;
        };
        for (int device = 0; device < count_of(devices); device++)
            for (const auto &link : devices[device].links)
                if (counts(device) && counts(link.to))
                    groups.join(device, link.to);
        auto &tier = *tiers.emplace(tiers.begin());
        for (const auto &host : ports)
            tier.push_back(groups.find(host.front()));
    }
    return tiers;
}

SwitchTiers tiers_from_addresses(const std::vector<std::string> &addresses) {
    SwitchTiers tiers(most_tiers, std::vector<int>(addresses.size()));
    std::map<std::string, int> numbers;
    for (std::size_t node = 0; node < addresses.size(); node++) {
        const auto halves = words_of(addresses[node]);
        auto parts = split(halves.empty() ? "" : halves.front(), ".");
        // The host's own name may hold dots, so the pattern says where it starts.
        const std::size_t switches = halves.size() == 2 ? split(halves[1], ".").size() - 1 : 0;
        if (switches == 0 || switches >= parts.size())
            return {};
        parts.resize(switches);
        for (int tier = most_tiers - 1; tier >= 0 && !parts.empty(); tier--, parts.pop_back())
            tiers[tier][node] =
                numbers.try_emplace(join(parts, "."), count_of(numbers) + 1).first->second;
    }
    return tiers;
}

} // namespace radixrank
