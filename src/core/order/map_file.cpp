#include "core/order/map_file.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"

namespace radixrank {
namespace {

class MapReader {
public:
    explicit MapReader(int slots) : lines_by_rank_(slots) {}

    void read_line(std::string_view text, int line) {
        text = take(text, "#");
        while (!text.empty()) {
            // Blanks separate entries too, unless they only pad the dash of a range.
            auto field = trim(take(text, ",;"));
            if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
                field = trim(field.substr(1, field.size() - 2));
            if (field.find(" - ") != std::string_view::npos)
                read_entry(field, line);
            else
                while (!field.empty())
                    if (const auto entry = take(field, " \t"); !entry.empty())
                        read_entry(entry, line);
        }
    }

    Map finish() const {
        const auto missing = std::find(lines_by_rank_.begin(), lines_by_rank_.end(), 0);
        if (missing != lines_by_rank_.end())
            throw Error("the map lists " + counted(count_of(ranks_), "rank") +
                            ", but the job has " + std::to_string(lines_by_rank_.size()) +
                            "; the first one missing is " +
                            std::to_string(missing - lines_by_rank_.begin()) + ".",
                        cure());
        return Map(ranks_);
    }

private:
    std::string cure() const {
        return "List each rank from 0 to " + std::to_string(lines_by_rank_.size() - 1) + " once.";
    }

    int read_rank(std::string_view text) const {
        const auto rank = parse_unsigned(text, lines_by_rank_.size() - 1);
        if (!rank)
            throw Error("there is no rank " + printable(text) + " in a job of " +
                            counted(count_of(lines_by_rank_), "process") + ".",
                        cure());
        return static_cast<int>(*rank);
    }

    void read_entry(std::string_view entry, int line) {
        const auto dash = entry.find('-');
        const auto from = trim(entry.substr(0, dash));
        const auto to = dash == std::string_view::npos ? from : trim(entry.substr(dash + 1));
        if (!all_digits(from) || !all_digits(to))
            throw Error(quote(entry) + " is not a rank or a range of ranks.",
                        "Write entries such as 0,2,4-7, and put # before a comment.");
        const int first = read_rank(from);
        const int last = read_rank(to);
        if (first > last)
            throw Error("the range " + quote(entry) + " runs backwards.",
                        "List those ranks one by one.");
        for (int rank = first; rank <= last; rank++) {
            if (lines_by_rank_[rank] != 0)
                throw Error("rank " + std::to_string(rank) + " was already placed on line " +
                                std::to_string(lines_by_rank_[rank]) + ".",
                            cure());
            lines_by_rank_[rank] = line;
            ranks_.push_back(rank);
        }
    }

    std::vector<int> lines_by_rank_;
    std::vector<int> ranks_;
};

std::vector<int> slots_of_entries(const Placement &launch) {
    const Layout &layout = launch.layout;
    const auto starts = layout.node_starts();
    const auto &ranks = launch.map.ranks_by_slot();
    auto nodes = sequence(count_of(starts) - 1);
    if (switch_levels(layout.levels()) > 0)
        std::sort(nodes.begin(), nodes.end(),
                  [&](int a, int b) { return ranks[starts[a]] < ranks[starts[b]]; });
    std::vector<int> slots;
    for (const int node : nodes)
        for (int slot = starts[node]; slot < starts[node + 1]; slot++)
            slots.push_back(slot);
    return slots;
}

Map entries_at(const Map &map, const std::vector<int> &places) {
    std::vector<int> ranks;
    for (const int place : places)
        ranks.push_back(map.ranks_by_slot()[place]);
    return Map(ranks);
}

} // namespace

Map parse_map(std::string_view text, const std::string &path, int slots) {
    MapReader reader(slots);
    each_line(text, path,
              [&](std::string_view line, int number) { reader.read_line(line, number); });
    return from_source(printable(path), [&] { return reader.finish(); });
}

Map read_map_file(const std::string &path, int slots) {
    return parse_map(read_text_file(path, 256 * mebibyte), path, slots);
}

Map from_file_order(const Placement &launch, const Map &in_file) {
    return entries_at(in_file, inverse(slots_of_entries(launch)));
}

Map to_file_order(const Placement &launch, const Map &map) {
    return entries_at(map, slots_of_entries(launch));
}

Placement without_switches(const Placement &launch) {
    const auto &levels = launch.layout.levels();
    const int switches = switch_levels(levels);
    const auto all = launch.layout.breaks();
    const Map slots = to_file_order(launch, Map::identity(launch.map.size()));
    std::vector<int> breaks;
    for (const int slot : slots.ranks_by_slot())
        breaks.push_back(std::max(all[slot] - switches, 0));
    return {Layout::from_breaks({levels.begin() + switches, levels.end()}, breaks),
            to_file_order(launch, launch.map)};
}

std::string map_file_text(const Placement &launch, const Map &map) {
    const Map in_file = to_file_order(launch, map);
    std::string text;
    for (int slot = 0; slot < map.size(); slot++)
        text += std::to_string(in_file.ranks_by_slot()[slot]) +
                (slot % 16 == 15 || slot + 1 == map.size() ? "\n" : ",");
    return text;
}

} // namespace radixrank
