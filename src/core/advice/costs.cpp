#include "core/advice/costs.hpp"

#include "core/base/json.hpp"
#include "core/base/quantity.hpp"

namespace radixrank {

namespace {

double ranks_in_member(const std::vector<Level> &levels, int level) {
    double ranks = 1;
    for (int inner = level + 1; inner < count_of(levels); inner++)
        ranks *= levels[inner].count;
    return ranks;
}

double memories_in_node(const std::vector<Level> &levels) {
    return std::max(ranks_in_member(levels, node_level(levels)) /
                        ranks_in_member(levels, memory_level(levels)),
                    1.0);
}

const char *const measure_again = "Write one with radixrank bench --costs FILE.";

double cost_from(const Json &value) {
    const auto cost = value.get<double>();
    if (cost < 0 || cost > 1e12)
        throw Error("a cost is negative or too large.", measure_again);
    return cost;
}

double capacity_from(const Json &value) {
    const auto capacity = value.get<double>();
    if (capacity < 1 || capacity > 1e24)
        throw Error("a capacity is below 1 byte a second, or too large.", measure_again);
    return capacity;
}

std::string name_in(const Json &entry) { return canonical_level_name(or_empty(entry.at("name"))); }

// A job's hierarchy lacks the hardware that does not divide its ranks, so the name of any hardware
// may still be one of its machine's.
void check_level_of(const Json &entry, const std::vector<Level> &levels) {
    const std::string name = name_in(entry);
    Words known = standard_level_names();
    for (const Level &level : levels)
        known.push_back(level.name);
    const bool is_tier = starts_with(name, "switch") && all_digits(name.substr(6));
    if (name.empty() ? entry.at("level") >= 0 && entry.at("level") < count_of(levels)
                     : is_tier || contains(known, name))
        return;
    throw Error("its level " + (name.empty() ? printable(entry.at("level").dump()) : quote(name)) +
                    " is none of the machine's, which is " + describe(levels) + ".",
                (name.empty() ? "" : did_you_mean(name, known)) +
                    "Correct it, or measure again with radixrank bench --costs FILE.");
}

// What a job's innermost level is called depends on how its ranks are bound.
bool names_single_ranks(const std::string &name) {
    return name == "core" || name == "thread" || name == "rank";
}

// Null if the file has none.
const Json *entry_for(const Json &entries, const std::vector<Level> &levels, int level) {
    const Level &wanted = levels[level];
    const Json *by_other_name = nullptr;
    for (const Json &entry : entries) {
        const std::string name = name_in(entry);
        if (name.empty() ? entry.at("level") == level : name == wanted.name)
            return &entry;
        if (level > node_level(levels) && !name.empty() &&
            (contains(wanted.aliases, name) ||
             (names_single_ranks(name) && names_single_ranks(wanted.name))))
            by_other_name = &entry;
    }
    return by_other_name;
}

// By level, the file's entry or null.
std::vector<const Json *> entries_for(const Json &root, const std::vector<Level> &levels) {
    for (const Json &entry : root.at("levels"))
        check_level_of(entry, levels);
    std::vector<const Json *> entries(levels.size());
    for (int level = 0; level < count_of(levels); level++)
        entries[level] = entry_for(root.at("levels"), levels, level);
    if (std::count(entries.begin(), entries.end(), nullptr) == count_of(levels))
        throw Error("it has none of the levels of " + describe(levels) + ".", measure_again);
    return entries;
}

bool covers_job(const std::vector<const Json *> &entries, const std::vector<Level> &levels) {
    const int node = node_level(levels);
    bool has_one = false;
    for (int level = 0; level < count_of(levels); level++) {
        if (levels[level].count > 1 && level <= node && !entries[level])
            return false;
        has_one = has_one || (levels[level].count > 1 && entries[level]);
    }
    return has_one;
}

// Version 1 states no capacities. They follow from its costs, if a node has as many ranks as then.
Capacities capacities_from(const Json &root, const std::vector<const Json *> &entries,
                           const Distances &per_byte, const std::vector<Level> &levels) {
    Capacities capacities = Capacities::giving(per_byte, levels);
    const Capacities usual = Capacities::usual(levels);
    for (int level = 0; level < count_of(levels); level++) {
        if (entries[level] && entries[level]->contains("link_bytes_per_second"))
            capacities.links[level] = capacity_from(entries[level]->at("link_bytes_per_second"));
        else if (!entries[level])
            capacities.links[level] = usual.links[level];
    }
    if (root.contains("node_memory_bytes_per_second"))
        capacities.memory =
            capacity_from(root.at("node_memory_bytes_per_second")) / memories_in_node(levels);
    else if (!entries.back() || count_of(levels) - 1 == node_level(levels))
        capacities.memory = usual.memory;
    if (root.contains("rank_bytes_per_second"))
        capacities.rank = capacity_from(root.at("rank_bytes_per_second"));
    return capacities;
}

} // namespace

int memory_level(const std::vector<Level> &levels) {
    for (int level = count_of(levels) - 1; level >= 0; level--)
        for (const char *name : {"numa", "socket"})
            if (levels[level].name == name || contains(levels[level].aliases, name))
                return level;
    const int node = node_level(levels);
    return node + 2 < count_of(levels) && levels[node + 1].name.empty() ? node + 1 : node;
}

bool has_links(const std::vector<Level> &levels, int level) {
    return level + 1 < count_of(levels) || level <= memory_level(levels);
}

// 100 Gbit/s into each node, and half of its nodes' links into a switch. Copying through a node's
// memory is eight times as fast, and a link inside a node twice. One rank fills most of a node's
// link: docs/costs.md has the measurements.
Capacities Capacities::usual(const std::vector<Level> &levels) {
    constexpr double node_link = 12.5e9;
    const int node = node_level(levels);
    Capacities capacities{.links = {},
                          .memory =
                              std::max(8 * node_link / memories_in_node(levels), 2 * node_link),
                          .rank = 0.8 * node_link};
    for (int level = 0; level < count_of(levels); level++) {
        const double nodes = ranks_in_member(levels, level) / ranks_in_member(levels, node);
        capacities.links.push_back(
            level > node ? 2 * node_link : std::max(nodes / (1 + node - level), 1.0) * node_link);
    }
    return capacities;
}

Capacities Capacities::giving(const Distances &per_byte, const std::vector<Level> &levels) {
    const auto capacity = [&](int level, double nanoseconds) {
        return 1e9 * ranks_in_member(levels, level) / std::max(nanoseconds, 1e-6);
    };
    Capacities capacities{.links = {}, .memory = capacity(memory_level(levels), per_byte.back())};
    for (int level = 0; level < count_of(levels); level++)
        capacities.links.push_back(capacity(level, per_byte[level]));
    return capacities;
}

// 2 ns a byte is a link of 25 GB/s shared by 50 ranks. Inside a node, sharing more hardware
// brings the cost down from 0.2 to 0.1 ns, and the latency from 600 to 300 ns. A tier of switches
// adds two hops of 150 ns.
LevelCosts LevelCosts::usual(const std::vector<Level> &levels) {
    const int node = node_level(levels);
    const int last = count_of(levels) - 1;
    LevelCosts costs;
    for (int level = 0; level <= last; level++) {
        const bool network = level <= node;
        const double inside = level == last ? 0.1 : 0.1 + 0.1 * (last - level) / (last - node - 1);
        costs.per_byte.push_back(network ? 2.0 + node - level : inside);
        costs.per_message.push_back(network ? 1500 + 300 * (node - level) : 3000 * inside);
    }
    constexpr double usual_message_bytes = 256;
    costs.messages_in_flight = costs.message_bytes() / usual_message_bytes;
    costs.capacities = Capacities::usual(levels);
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
    costs.capacities = Capacities::giving(costs.per_byte, levels);
    return costs;
}

LevelCosts LevelCosts::read(const std::string &path, const std::vector<Level> &levels) {
    return read_json_file(path, "radixrank-costs", version, measure_again, [&](const Json &root) {
        LevelCosts costs = usual(levels);
        const auto entries = entries_for(root, levels);
        for (int level = 0; level < count_of(levels); level++) {
            if (entries[level]) {
                costs.per_byte[level] = cost_from(entries[level]->at("ns_per_byte"));
                costs.per_message[level] = cost_from(entries[level]->at("ns_per_message"));
            }
        }
        costs.make_outer_levels_dearer();
        costs.capacities = capacities_from(root, entries, costs.per_byte, levels);
        costs.is_measured = covers_job(entries, levels);
        return costs;
    });
}

std::string LevelCosts::json(const std::vector<Level> &levels) const {
    Json items = Json::array();
    for (int level = 0; level < count_of(levels); level++) {
        if (levels[level].count == 1)
            continue;
        items.push_back({{"level", level},
                         {"name", or_null(levels[level].name)},
                         {"ns_per_byte", per_byte[level]},
                         {"ns_per_message", per_message[level]}});
        if (has_links(levels, level))
            items.back()["link_bytes_per_second"] = capacities.links[level];
    }
    Json root = {{"format", "radixrank-costs"}, {"version", version}};
    // Only ranks that share a memory show what it can do.
    if (levels.back().count > 1 && count_of(levels) - 1 > node_level(levels))
        root["node_memory_bytes_per_second"] = capacities.memory * memories_in_node(levels);
    if (std::isfinite(capacities.rank))
        root["rank_bytes_per_second"] = capacities.rank;
    root["levels"] = items;
    return document(root);
}

void LevelCosts::make_outer_levels_dearer() {
    for (int level = count_of(per_byte) - 2; level >= 0; level--)
        for (Distances *list : {&per_byte, &per_message})
            (*list)[level] = std::max((*list)[level], (*list)[level + 1]);
}

double LevelCosts::message_bytes() const {
    return per_byte.front() > 0 ? per_message.front() / messages_in_flight / per_byte.front() : 0;
}

} // namespace radixrank
