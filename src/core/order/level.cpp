#include "core/order/level.hpp"

#include "core/base/text.hpp"

#include <utility>

namespace radixrank {

std::string canonical_level_name(std::string_view name) {
    static constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
        {"host", "node"},       {"machine", "node"}, {"package", "socket"}, {"numanode", "numa"},
        {"ldom", "numa"},       {"l3cache", "l3"},   {"l2cache", "l2"},     {"l1cache", "l1"},
        {"hwthread", "thread"}, {"pu", "thread"},    {"process", "rank"},   {"slot", "rank"}};
    std::string word = lower(trim(name));
    for (const auto &[synonym, ours] : synonyms)
        if (word == synonym)
            return std::string(ours);
    return word;
}

const std::vector<std::string> &standard_level_names() {
    static const std::vector<std::string> names = {"switch", "node",   "socket",  "die", "numa",
                                                   "l3",     "group",  "cluster", "l2",  "l1",
                                                   "core",   "thread", "rank"};
    return names;
}

std::string describe(const std::vector<Level> &levels) {
    std::vector<std::string> items;
    items.reserve(levels.size());
    for (const auto &level : levels)
        items.push_back((level.name.empty() ? "" : level.name + ":") + std::to_string(level.count));
    return join(items, ",");
}

std::vector<int> counts_of(const std::vector<Level> &levels) {
    std::vector<int> counts;
    counts.reserve(levels.size());
    for (const auto &level : levels)
        counts.push_back(level.count);
    return counts;
}

int size_of(const std::vector<Level> &levels) {
    int size = 1;
    for (const auto &level : levels)
        size *= level.count;
    return size;
}

int node_level(const std::vector<Level> &levels) {
    for (int level = 0; level < count_of(levels); level++)
        if (levels[level].name == "node")
            return level;
    return levels.front().name.empty() ? 0 : -1;
}

int switch_levels(const std::vector<Level> &levels) {
    int count = 0;
    while (count < node_level(levels) && starts_with(levels[count].name, "switch"))
        count++;
    return count;
}

std::string level_label(const std::vector<Level> &levels, int level) {
    return levels[level].name.empty() ? "level" + std::to_string(level) : levels[level].name;
}

} // namespace radixrank
