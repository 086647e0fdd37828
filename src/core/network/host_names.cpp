#include "core/network/host_names.hpp"

#include "core/base/error.hpp"

namespace radixrank {
namespace {

bool is_ip_address(std::string_view name) {
    return contains(name, '.') && name.find_first_not_of("0123456789.") == std::string_view::npos;
}

} // namespace

void HostNames::add(std::string_view name, int device) {
    const std::string key = lower(name);
    devices_[key].push_back(device);
    if (const auto dot = key.find('.'); dot != std::string::npos && !is_ip_address(key)) {
        if (domain_.empty())
            domain_ = key.substr(dot);
        has_several_domains_ = has_several_domains_ || domain_ != key.substr(dot);
    }
}

// At most two.
Words HostNames::names_starting_with(const std::string &prefix) const {
    Words names;
    for (auto entry = devices_.lower_bound(prefix);
         entry != devices_.end() && starts_with(entry->first, prefix) && names.size() < 2; ++entry)
        if (!is_ip_address(entry->first))
            names.push_back(entry->first);
    return names;
}

std::string HostNames::name_of(const std::string &host) const {
    std::string name = lower(host);
    if (devices_.count(name) != 0)
        return name;
    if (is_ip_address(name))
        return "";
    Words names = names_starting_with(name + ".");
    if (names.size() > 1)
        throw Error("the host " + quote(host) + " could be " + quote(names[0]) + " or " +
                        quote(names[1]) + ".",
                    "Give its whole name.");
    while (names.empty() && contains(name, '.')) {
        name.erase(name.rfind('.'));
        if (devices_.count(name) != 0)
            return name;
    }
    // The domains may differ too, as n1.ib.site does from n1.site, unless they tell hosts apart.
    if (names.empty() && !has_several_domains_)
        names = names_starting_with(name + ".");
    return names.empty() ? "" : names.front();
}

std::vector<std::vector<int>> HostNames::devices_of(const Words &hosts) const {
    std::vector<std::vector<int>> found;
    std::map<std::string, std::string> hosts_by_name;
    for (const auto &host : hosts) {
        const std::string name = name_of(host);
        if (name.empty())
            throw Error("the host " + quote(host) + " is not in this network.",
                        devices_.empty()
                            ? "It has no hosts."
                            : "Its hosts have names like " + quote(devices_.rbegin()->first) + ".");
        const std::string &first = hosts_by_name.try_emplace(name, host).first->second;
        if (lower(first) != lower(host))
            throw Error("the hosts " + quote(first) + " and " + quote(host) + " could both be " +
                            quote(name) + ".",
                        "Give each host the same name in the network as in the job.");
        found.push_back(devices_.at(name));
    }
    return found;
}

} // namespace radixrank
