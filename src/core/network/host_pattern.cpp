#include "core/network/host_pattern.hpp"

#include "core/base/error.hpp"

#include <array>
#include <memory>

#include <regex.h>

namespace radixrank {
namespace {

constexpr std::string_view pattern_prefix = "pattern:";
const char *const pattern_cure = "Write an extended regular expression with the part that names a "
                                 "host's group in parentheses, as in pattern:^(rack[0-9]+)-.";

// The C library copies what is repeated, and may take exponential time over a back-reference.
std::string checked_expression(std::string_view text) {
    constexpr std::size_t longest = 200;
    constexpr double most_copies = 1024;
    if (text.empty() || text.size() > longest)
        throw Error("a pattern has from 1 to " + std::to_string(longest) + " characters.",
                    pattern_cure);
    std::string expression = replaced(text, "\\d", "[0-9]");
    double copies = 1;
    for (std::size_t i = 0; i < expression.size(); i++) {
        if (expression[i] == '\\' && i + 1 < expression.size()) {
            if (all_digits(expression.substr(++i, 1)))
                throw Error("a pattern cannot refer back to a part.", pattern_cure);
            continue;
        }
        if (expression[i] == '{') {
            const std::string bounds = expression.substr(i + 1, expression.find('}', i) - i - 1);
            std::uint64_t most = 1;
            for (const auto bound : split(bounds, ","))
                most = std::max(most, parse_unsigned(bound, 1 << 30).value_or(1));
            copies *= static_cast<double>(most);
        }
        copies *= expression[i] == '+' ? 2 : 1;
    }
    if (copies > most_copies)
        throw Error("the pattern repeats too much.", "Write * in place of some + or {COUNT}.");
    return expression;
}

} // namespace

bool is_host_pattern(std::string_view source) {
    return lower(source.substr(0, pattern_prefix.size())) == pattern_prefix;
}

Network network_from_pattern(const std::string &source, const Words &hosts) {
    const std::string expression = checked_expression(trim(source.substr(pattern_prefix.size())));
    regex_t pattern{};
    if (const int fault = regcomp(&pattern, expression.c_str(), REG_EXTENDED | REG_ICASE)) {
        std::array<char, 100> cause{};
        regerror(fault, &pattern, cause.data(), cause.size());
        throw Error("this is no regular expression (" + std::string(cause.data()) + ").",
                    pattern_cure);
    }
    const std::unique_ptr<regex_t, decltype(&regfree)> owner(&pattern, regfree);
    const int parts = static_cast<int>(pattern.re_nsub);
    if (parts > most_tiers)
        throw Error("the pattern has more than " + std::to_string(most_tiers) +
                        " pairs of parentheses.",
                    pattern_cure);

    Network network;
    network.cure_for_missing_host = "The pattern must match the name of every host of the job.";
    std::map<std::pair<int, std::string>, int> devices; // by the switch above, and the name
    const auto below = [&](int above, const std::string &name, int height) {
        const auto [entry, fresh] = devices.try_emplace({above, name}, count_of(network.devices));
        if (fresh) {
            network.devices.push_back({.name = name, .is_switch = height > 0, .height = height});
            if (above >= 0)
                network.connect(above, entry->second);
        }
        return entry->second;
    };
    for (const auto &host : hosts) {
        std::array<regmatch_t, most_tiers + 1> matches{};
        if (regexec(&pattern, host.c_str(), matches.size(), matches.data(), 0) != 0)
            continue;
        int above = -1;
        for (int part = std::min(parts, 1); part <= parts; part++) {
            const auto [start, end] = matches.at(part);
            const std::string name = start < 0 ? "" : lower(host.substr(start, end - start));
            above = below(above, name, parts - part + 1);
        }
        below(above, host, 0);
    }
    network.join_separate_parts();
    return network;
}

} // namespace radixrank
