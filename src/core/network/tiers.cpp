#include "core/network/tiers.hpp"

#include "core/base/error.hpp"
#include "core/network/name_list.hpp"

#include <charconv>
#include <map>
#include <set>

namespace radixrank {
namespace {

// Slurm writes s[0-1] for a node under two switches, and a place in a ring or torus after a colon.
Words switches_in(std::string_view part, std::string_view kind) {
    if (contains(kind, ':'))
        part = take(part, ":");
    try {
        return expand_names(part);
    } catch (const Error &) {
        return {std::string(part)};
    }
}

// The fabric assigns addresses that start with 02. Any other is the card's own, and says nothing.
std::optional<int> fabric_address(std::string_view mac) {
    const std::string digits = replaced(mac, ":", "");
    const char *end = digits.data() + digits.size();
    std::uint64_t value = 0;
    if (digits.size() != 12 || std::from_chars(digits.data(), end, value, 16).ptr != end ||
        value >> 40 != 2)
        return std::nullopt;
    return static_cast<int>(value & 0xffffff);
}

} // namespace

std::vector<int> tier_of(const std::vector<std::vector<int>> &switches_by_node) {
    std::map<int, int> nodes_under;
    for (const auto &switches : switches_by_node)
        for (const int one : std::set<int>(switches.begin(), switches.end()))
            nodes_under[one]++;
    const auto is_better = [&](int a, int b) {
        return std::pair(-nodes_under[a], a) < std::pair(-nodes_under[b], b);
    };
    std::map<int, int> numbers; // -1 stands for no switch
    std::vector<int> tier;
    for (const auto &switches : switches_by_node) {
        const auto best = std::min_element(switches.begin(), switches.end(), is_better);
        tier.push_back(numbers.try_emplace(best == switches.end() ? -1 : *best, count_of(numbers))
                           .first->second);
    }
    return tier;
}

SwitchTiers tiers_from_slurm(const Words &addresses) {
    if (addresses.empty())
        return {};
    std::vector<std::vector<std::vector<int>>> switches(
        most_tiers, std::vector<std::vector<int>>(addresses.size()));
    std::map<std::string, int> numbers;
    for (std::size_t node = 0; node < addresses.size(); node++) {
        const auto halves = words_of(addresses[node]);
        if (halves.size() != 2)
            return {};
        // The host's own name may hold dots, so the pattern says where it starts.
        const auto parts = split(halves[0], ".");
        const auto kinds = split(halves[1], ".");
        const int depth = count_of(kinds) - 1;
        if (depth == 0 || depth >= count_of(parts))
            return {};
        for (int part = std::max(depth - most_tiers, 0); part < depth; part++)
            for (const auto &name : switches_in(parts[part], kinds[part]))
                switches[most_tiers - depth + part][node].push_back(
                    numbers.try_emplace(name, count_of(numbers)).first->second);
    }
    SwitchTiers tiers;
    for (const auto &tier : switches)
        tiers.push_back(tier_of(tier));
    return tiers;
}

SwitchTiers tiers_from_slingshot(const Words &addresses) {
    if (addresses.empty())
        return {};
    std::vector<std::vector<int>> groups(addresses.size());
    std::vector<std::vector<int>> switches(addresses.size());
    for (std::size_t node = 0; node < addresses.size(); node++) {
        for (const auto mac : words_of(addresses[node])) {
            // Nine bits of group, five of switch, and six of port.
            if (const auto address = fabric_address(mac)) {
                groups[node].push_back((*address >> 11) & 511);
                switches[node].push_back(groups[node].back() * 32 + ((*address >> 6) & 31));
            }
        }
        if (groups[node].empty())
            return {};
    }
    return {tier_of(groups), tier_of(switches)};
}

} // namespace radixrank
