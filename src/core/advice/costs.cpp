#include "core/advice/costs.hpp"

#include "core/base/json.hpp"
#include "core/base/quantity.hpp"

namespace radixrank {

// 2 ns a byte is a link of 25 GB/s shared by 50 ranks. Inside a node, sharing more hardware
// brings the cost down from 0.2 to 0.1 ns.
LevelCosts LevelCosts::usual(const std::vector<Level> &levels) {
    const int node = node_level(levels);
    const int last = count_of(levels) - 1;
    LevelCosts costs;
    for (int level = 0; level <= last; level++) {
        const bool network = level <= node;
        const double inside = level == last ? 0.1 : 0.1 + 0.1 * (last - level) / (last - node - 1);
        costs.per_byte.push_back(network ? 2.0 + node - level : inside);
        costs.per_message.push_back(256 * costs.per_byte.back());
    }
    return costs;
}

LevelCosts LevelCosts::parse(std::string_view text, const std::vector<Level> &levels) {
    LevelCosts costs;
    for (const auto &item : list_items(text, ",;:")) {
        const double cost = parse_number(item).value_or(-1);
        if (cost < 0 || cost > 1e9)
            throw Error(quote(item) + " is not a distance.", "Write numbers from 0 to 1e9.");
        if (!costs.per_byte.empty() && cost > costs.per_byte.back())
            throw Error("an inner level is further than an outer one.",
                        "Write the outermost first, as in 100,50,10,1.");
        costs.per_byte.push_back(cost);
    }
    // A network's switches may be left out, and then each tier adds half the nodes' distance.
    if (const int switches = switch_levels(levels);
        count_of(costs.per_byte) + switches == count_of(levels))
        for (int tier = 0; tier < switches; tier++)
            costs.per_byte.insert(costs.per_byte.begin(),
                                  costs.per_byte[0] + costs.per_byte[tier] / 2);
    if (costs.per_byte.size() != levels.size())
        throw Error("there are " + counted(count_of(costs.per_byte), "distance") + ", but " +
                        describe(levels) + " has " + counted(count_of(levels), "level") + ".",
                    "Write one for each level, outermost first.");
    costs.per_message.resize(levels.size());
    return costs;
}

LevelCosts LevelCosts::read(const std::string &path, const std::vector<Level> &levels) {
    const char *cure = "Write one with radixrank bench --costs FILE.";
    return read_json_file(path, "radixrank-costs", version, cure, [&](const Json &root) {
        LevelCosts costs = usual(levels);
        int found = 0;
        for (const auto &item : root.at("levels")) {
            for (int level = 0; level < count_of(levels); level++) {
                const std::string name = or_empty(item.at("name"));
                if (name.empty() ? item.at("level") != level
                                 : !contains(levels[level].aliases, name))
                    continue;
                costs.per_byte[level] = item.at("ns_per_byte");
                costs.per_message[level] = item.at("ns_per_message");
                if (std::min(costs.per_byte[level], costs.per_message[level]) < 0 ||
                    std::max(costs.per_byte[level], costs.per_message[level]) > 1e12)
                    throw Error("a cost is negative or too large.", cure);
                found++;
            }
        }
        if (found == 0)
            throw Error("it has none of the levels of " + describe(levels) + ".", cure);
        // Noise must not make it look good to send further.
        for (int level = count_of(levels) - 2; level >= 0; level--)
            for (Distances *list : {&costs.per_byte, &costs.per_message})
                (*list)[level] = std::max((*list)[level], (*list)[level + 1]);
        return costs;
    });
}

std::string LevelCosts::json(const std::vector<Level> &levels) const {
    Json items = Json::array();
    for (int level = 0; level < count_of(levels); level++)
        if (levels[level].count > 1)
            items.push_back({{"level", level},
                             {"name", or_null(levels[level].name)},
                             {"ns_per_byte", per_byte[level]},
                             {"ns_per_message", per_message[level]}});
    return document({{"format", "radixrank-costs"}, {"version", version}, {"levels", items}});
}

double LevelCosts::message_bytes() const {
    return per_byte.front() > 0 ? per_message.front() / per_byte.front() : 0;
}

} // namespace radixrank
