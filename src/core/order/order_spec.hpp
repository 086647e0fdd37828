// What a user may write for an order.
#pragma once

#include "core/order/grid_spec.hpp"
#include "core/order/map.hpp"

#include <cstdint>

namespace radixrank {

// What the processes' bindings are too wide to show.
struct HiddenLevels {
    bool unbound = false;            // nothing tells a node's processes apart
    std::vector<std::string> levels; // names that only a closer binding would give a meaning
};

struct OrderSpec {
    enum class Kind { none, packed, spread, indices, names, grid, random, file, automatic };

    static OrderSpec parse(std::string_view text);

    // The same, but refuses none, auto, grids, random orders and files.
    static OrderSpec parse_levels(std::string_view text);

    bool permutes_levels() const;

    // The permutation that a spec with permutes_levels() stands for on `levels`.
    // Standard names that they lack are skipped. A level that is not named counts as part of the
    // next named one inside it, except that nodes and switches change slowest.
    Order resolve(const std::vector<Level> &levels, const HiddenLevels &hidden_levels = {}) const;

    Kind kind = Kind::none;
    std::vector<int> indices;
    std::vector<std::string> names;
    GridSpec grid;
    std::uint64_t seed = 0;
    std::string path;
};

// The map that a spec gives; for `none`, that of a block launch. `auto` is refused, and so are
// names that `hidden_levels` rules out.
Map map_of(const OrderSpec &spec, const Layout &layout, const HiddenLevels &hidden_levels = {});

// The order by level names ("socket,node,core"); empty if a level has none.
std::string order_names(const Order &order, const std::vector<Level> &levels);

} // namespace radixrank
