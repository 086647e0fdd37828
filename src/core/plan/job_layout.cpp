#include "core/plan/job_layout.hpp"

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"

namespace radixrank {

Atlas Atlas::deserialize(const std::string &record) {
    Atlas atlas;
    std::vector<std::string> levels;
    from_bytes(record, levels, atlas.node_aliases, atlas.breaks, atlas.depths, atlas.slots,
               atlas.ranks);
    for (const auto &item : levels) {
        Level &level = atlas.levels.emplace_back();
        from_bytes(item, level.count, level.name, level.aliases);
    }
    return atlas;
}

std::string Atlas::serialize() const {
    std::vector<std::string> items;
    for (const auto &level : levels)
        items.push_back(to_bytes(level.count, level.name, level.aliases));
    return to_bytes(items, node_aliases, breaks, depths, slots, ranks);
}

Layout Atlas::layout() const { return Layout::from_breaks(levels, {breaks.begin(), breaks.end()}); }

std::optional<int> Atlas::level_named(std::string_view name) const {
    std::string word = canonical_level_name(replaced(lower(name), "hwloc://", ""));
    if (word == "mpi_shared_memory" || contains(node_aliases, word))
        word = "node";
    for (int level = count_of(levels) - 1; level >= 0; level--)
        if (word == level_label(levels, level) || contains(levels[level].aliases, word))
            return level;
    return std::nullopt;
}

std::pair<int, int> Atlas::member_around(int slot, int level) const {
    int first = slot;
    int end = slot + 1;
    while (first > 0 && breaks[first] > level)
        first--;
    while (end < size() && breaks[end] > level)
        end++;
    return {first, end};
}

} // namespace radixrank
