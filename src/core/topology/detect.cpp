#include "core/topology/detect.hpp"

#include "core/base/text.hpp"
#include "core/order/map.hpp"

#include <utility>

namespace radixrank {
namespace {

// The processes in groups that are cut finer level by level. A group lists its members in
// launcher order.
class Partition {
public:
    explicit Partition(int size) : members_(sequence(size)), ends_{size} {}

    int groups() const { return count_of(ends_); }
    const std::vector<int> &members() const { return members_; }

    // Numbers the keys of each group by first appearance, and returns how many groups that makes.
    template <class Key>
    int number(Key key, std::vector<int> &digits) const {
        std::vector<std::pair<int, int>> last_seen; // by key: the group's end, and the digit
        int total = 0;
        int begin = 0;
        for (const int end : ends_) {
            int next = 0;
            for (; begin < end; begin++) {
                const int process = members_[begin];
                const std::size_t k = key(process);
                if (k >= last_seen.size())
                    last_seen.resize(2 * k + 1);
                if (last_seen[k].first != end)
                    last_seen[k] = {end, next++};
                digits[process] = last_seen[k].second;
            }
            total += next;
        }
        return total;
    }

    void cut(const std::vector<int> &digits) {
        const auto before = [&](int a, int b) { return digits[a] < digits[b]; };
        std::vector<int> ends;
        int begin = 0;
        for (const int end : ends_) {
            if (!std::is_sorted(members_.begin() + begin, members_.begin() + end, before))
                std::stable_sort(members_.begin() + begin, members_.begin() + end, before);
            for (begin++; begin < end; begin++)
                if (before(members_[begin - 1], members_[begin]))
                    ends.push_back(begin);
            ends.push_back(end);
        }
        ends_ = std::move(ends);
    }

private:
    std::vector<int> members_;
    std::vector<int> ends_;
};

// A process that straddles parts shares a part of its own with those bound like it.
// With `lone_strays`, so does one outside every part.
auto part_key(const std::vector<Position> &positions, int kind, bool lone_strays = false) {
    return [&positions, kind, lone_strays](int process) {
        const Location &location = positions[process].location;
        const int part = location.parts[kind];
        const bool own = part == Location::spanning || (lone_strays && part == Location::absent);
        return own ? 2 * location.binding + 1 : 2 * (part + 1);
    };
}

std::string best_known(const std::vector<std::string> &aliases) {
    for (const char *name : {"socket", "numa", "l3", "die", "core"})
        if (contains(aliases, name))
            return name;
    return aliases.front();
}

class Detector {
public:
    explicit Detector(const std::vector<Position> &positions)
        : positions_(positions), size_(count_of(positions)), partition_(size_), scratch_(size_),
          depths_(size_) {}

    Detection run(const SwitchTiers &switches) {
        add_network(switches);
        const int node_depth = count_of(levels_);
        std::fill(depths_.begin(), depths_.end(), node_depth);
        const int nodes = partition_.groups();
        const int bindings = partition_.number(
            [&](int process) { return positions_[process].location.binding; }, scratch_);

        HiddenLevels hidden_levels;
        hidden_levels.unbound = bindings == nodes && nodes < size_;
        std::vector<std::pair<int, int>> kinds; // how many groups it makes, and the kind
        for (int kind = 0; kind < count_of(part_names); kind++) {
            const std::string name = part_names[kind];
            const bool held = any_part(kind, [](int part) { return part >= 0; });
            // Cores in no NUMA domain must not make the domains look coarser than the sockets.
            if (held)
                kinds.emplace_back(partition_.number(part_key(positions_, kind, true), scratch_),
                                   kind);
            // Ranks that share a wide binding, such as a socket, still pass for its "cores".
            const bool hidden = !held && bindings < size_ && name != "core" &&
                                any_part(kind, [](int part) { return part == Location::spanning; });
            if (hidden_levels.unbound || hidden)
                hidden_levels.levels.push_back(name);
        }

        std::sort(kinds.begin(), kinds.end());
        std::vector<std::string> node_aliases;
        for (const auto &[groups, kind] : kinds) {
            if (partition_.number(part_key(positions_, kind), scratch_) > partition_.groups())
                add_parts(kind);
            else if (groups == partition_.groups())
                (count_of(levels_) > node_depth ? levels_.back().aliases : node_aliases)
                    .emplace_back(part_names[kind]);
        }
        if (count_of(levels_) == node_depth || partition_.groups() < size_) {
            partition_.number([](int process) { return process; }, scratch_);
            add_level("rank");
        }
        Layout found = layout();
        for (int slot = 0; slot < size_; slot++)
            scratch_[slot] = depths_[partition_.members()[slot]];
        return {.launch = {std::move(found), Map(partition_.members())},
                .hidden_levels = hidden_levels,
                .bound_depths = std::move(scratch_),
                .node_aliases = node_aliases};
    }

private:
    void add_network(const SwitchTiers &switches) {
        const auto node_of = [&](int process) { return positions_[process].node; };
        const int nodes = partition_.number(node_of, scratch_);
        for (const auto &tier : switches) {
            const int groups =
                partition_.number([&](int process) { return tier[node_of(process)]; }, scratch_);
            if (groups > partition_.groups() && groups < nodes)
                add_level("switch");
        }
        // The leaves are "switch", and those above them "switch2" and so on.
        for (int level = 0; level + 1 < count_of(levels_); level++)
            levels_[level].aliases.insert(levels_[level].aliases.begin(),
                                          "switch" + std::to_string(count_of(levels_) - level));
        partition_.number(node_of, scratch_);
        add_level("node");
    }

    void add_parts(int kind) {
        for (int process = 0; process < size_; process++)
            if (depths_[process] == count_of(levels_) &&
                positions_[process].location.parts[kind] != Location::spanning)
                depths_[process]++;
        add_level(part_names[kind]);
    }

    template <class Test>
    bool any_part(int kind, Test test) const {
        return std::any_of(positions_.begin(), positions_.end(),
                           [&](const Position &p) { return test(p.location.parts[kind]); });
    }

    // From the digits last numbered into scratch_.
    void add_level(const std::string &name) {
        partition_.cut(scratch_);
        levels_.push_back(
            {.count = *std::max_element(scratch_.begin(), scratch_.end()) + 1, .aliases = {name}});
        digits_.push_back(scratch_);
    }

    Layout layout() {
        for (auto &level : levels_)
            level.name = best_known(level.aliases);
        for (auto &digits : digits_) {
            for (int slot = 0; slot < size_; slot++)
                scratch_[slot] = digits[partition_.members()[slot]];
            digits.swap(scratch_);
        }
        return {std::move(levels_), std::move(digits_)};
    }

    const std::vector<Position> &positions_;
    int size_;
    Partition partition_;
    std::vector<int> scratch_;
    std::vector<int> depths_; // by process
    std::vector<Level> levels_;
    std::vector<std::vector<int>> digits_; // by level and process
};

} // namespace

Detection detect(const std::vector<Position> &positions, const SwitchTiers &switches) {
    return Detector(positions).run(switches);
}

} // namespace radixrank
