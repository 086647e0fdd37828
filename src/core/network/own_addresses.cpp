#include "core/network/own_addresses.hpp"

#include "core/base/text.hpp"

#include <array>
#include <cstdio>
#include <memory>

#include <ifaddrs.h>
#include <netpacket/packet.h>

namespace radixrank {

std::string own_slingshot_addresses() {
    ifaddrs *first = nullptr;
    if (getifaddrs(&first) != 0)
        return "";
    const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
    Words addresses;
    for (const ifaddrs *item = first; item; item = item->ifa_next) {
        const std::string_view name = item->ifa_name;
        if (!starts_with(name, "hsn") || !all_digits(name.substr(3)) || !item->ifa_addr ||
            item->ifa_addr->sa_family != AF_PACKET)
            continue;
        const auto &mac = reinterpret_cast<const sockaddr_ll *>(item->ifa_addr)->sll_addr;
        std::array<char, 18> text{};
        std::snprintf(text.data(), text.size(), "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1],
                      mac[2], mac[3], mac[4], mac[5]);
        addresses.emplace_back(text.data());
    }
    return join(addresses, " ");
}

} // namespace radixrank
