#include "core/order/order_spec.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/order/grid.hpp"
#include "core/order/hierarchy.hpp"
#include "core/order/map_file.hpp"

#include <climits>

namespace radixrank {
namespace {

using Kind = OrderSpec::Kind;

const char *const forms = "An order is level numbers (1-0-2), level names (socket,node,core), "
                          "packed, spread, none, grid:16x8x8, random:SEED, file:PATH or auto.";
const char *const how_to_bind =
    "Bind the ranks (srun --cpu-bind=cores, mpiexec -bind-to core for MPICH, mpirun --bind-to core "
    "for Open MPI), or state RADIXRANK_HIERARCHY.";

OrderSpec of_kind(Kind kind) {
    OrderSpec spec;
    spec.kind = kind;
    return spec;
}

OrderSpec grid_order_spec(std::string_view extents) {
    OrderSpec spec = of_kind(Kind::grid);
    spec.grid = GridSpec::parse(extents);
    return spec;
}

OrderSpec random_spec(std::string_view seed_text) {
    const auto seed = parse_unsigned(seed_text, UINT64_MAX);
    if (!seed)
        throw Error("a random order needs a whole number as its seed.", "Write random:1.");
    OrderSpec spec = of_kind(Kind::random);
    spec.seed = *seed;
    return spec;
}

OrderSpec file_spec(std::string_view path) {
    if (path.empty())
        throw Error("the map file is not named.", "Write file:PATH.");
    OrderSpec spec = of_kind(Kind::file);
    spec.path = path;
    return spec;
}

OrderSpec list_spec(const std::vector<std::string> &items) {
    if (items.empty() || count_of(items) > Hierarchy::most_levels)
        throw Error("the order has " + counted(count_of(items), "level") + ".", forms);
    OrderSpec spec = of_kind(all_digits(items[0]) ? Kind::indices : Kind::names);
    for (const auto &item : items) {
        if (all_digits(item) != (spec.kind == Kind::indices))
            throw Error("the order mixes level numbers with other text.", forms);
        if (spec.kind == Kind::indices) {
            const auto index = parse_unsigned(item, INT_MAX);
            if (!index)
                throw Error("there is no level " + printable(item) + ".", forms);
            spec.indices.push_back(static_cast<int>(*index));
        } else {
            const std::string name = canonical_level_name(item);
            if (contains(spec.names, name))
                throw Error("the order names " + quote(name) + " twice.", "Name each level once.");
            spec.names.push_back(name);
        }
    }
    if (spec.kind == Kind::indices)
        spec.indices = Order(spec.indices).levels();
    return spec;
}

void check_name(const std::string &name, const std::vector<Level> &levels,
                const HiddenLevels &hidden_levels) {
    auto known = standard_level_names();
    for (const auto &level : levels)
        if (!level.name.empty() && !contains(known, level.name))
            known.push_back(level.name);
    if (!contains(known, name)) {
        auto words = known;
        words.insert(words.end(), {"packed", "spread", "none", "auto"});
        throw Error(quote(name) + " is not an order or a level.",
                    did_you_mean(name, words) + forms + "\nLevels: " + join(known, ", ") + ".");
    }
    if (contains(hidden_levels.levels, name))
        throw Error("the order names " + quote(name) + ", but the ranks are not bound " +
                        (hidden_levels.unbound ? "to cores" : "that closely") +
                        ", so the hierarchy is only " + describe(levels) + ".",
                    how_to_bind);
}

// For each level, its place among `names`, or -1.
std::vector<int> places_of(const std::vector<std::string> &names,
                           const std::vector<Level> &levels) {
    std::vector<std::vector<std::string>> aliases;
    aliases.reserve(levels.size());
    for (const auto &level : levels)
        aliases.push_back(level.aliases);
    // A process counts as one "core" however many it is bound to.
    for (const char *name : {"core", "rank"})
        if (std::none_of(aliases.begin(), aliases.end(),
                         [&](const auto &list) { return contains(list, name); }))
            aliases.back().emplace_back(name);

    std::vector<int> places;
    for (const auto &list : aliases) {
        const auto alias = std::find_first_of(list.begin(), list.end(), names.begin(), names.end());
        const auto name =
            alias == list.end() ? names.end() : std::find(names.begin(), names.end(), *alias);
        places.push_back(name == names.end() ? -1 : static_cast<int>(name - names.begin()));
    }
    return places;
}

Order by_names(const std::vector<std::string> &names, const std::vector<Level> &levels) {
    if (std::all_of(levels.begin(), levels.end(), [](const Level &l) { return l.name.empty(); }))
        throw Error("the order names levels, but those of " + describe(levels) + " have no names.",
                    "Name them in the hierarchy, as in node:2,socket:2,numa:2,core:4, or write "
                    "level numbers.");
    auto places = places_of(names, levels);
    const int last = count_of(names);
    int inner = last;
    for (int level = count_of(levels) - 1; level >= 0; level--) {
        if (places[level] >= 0)
            inner = places[level];
        else if (levels[level].name == "node" || starts_with(levels[level].name, "switch"))
            inner = last;
        places[level] = inner;
    }
    auto order = Order::packed(count_of(levels)).levels();
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return places[a] < places[b]; });
    std::vector<int> joined;
    for (int level = 0; level + 1 < count_of(levels); level++)
        if (places[level] == places[level + 1])
            joined.push_back(level);
    return Order(order, joined);
}

} // namespace

OrderSpec OrderSpec::parse(std::string_view text) {
    text = trim(text);
    const auto colon = text.find(':');
    const std::string word = lower(trim(text.substr(0, colon)));
    const auto argument = colon == std::string_view::npos ? "" : trim(text.substr(colon + 1));
    if (word == "random")
        return random_spec(argument);
    if (word == "file")
        return file_spec(argument);
    // Without a colon, "grid" may be the name of an invented level.
    if (word == "grid" && colon != std::string_view::npos)
        return grid_order_spec(argument);
    if (colon != std::string_view::npos || text.find_first_of("/.") != std::string_view::npos)
        throw Error("this is not an order.", forms);
    if (word == "none")
        return of_kind(Kind::none);
    if (word == "packed")
        return of_kind(Kind::packed);
    if (word == "spread")
        return of_kind(Kind::spread);
    if (word == "auto")
        return of_kind(Kind::automatic);
    return list_spec(list_items(text, ",;-"));
}

OrderSpec OrderSpec::parse_levels(std::string_view text) {
    OrderSpec spec = parse(text);
    if (!spec.permutes_levels())
        throw Error("cores are selected by an order of the levels.",
                    "Write level numbers or names, packed or spread.");
    return spec;
}

bool OrderSpec::permutes_levels() const {
    return kind == Kind::packed || kind == Kind::spread || kind == Kind::indices ||
           kind == Kind::names;
}

Order OrderSpec::resolve(const std::vector<Level> &levels,
                         const HiddenLevels &hidden_levels) const {
    const int depth = count_of(levels);
    if (kind == Kind::names) {
        for (const auto &name : names)
            check_name(name, levels, hidden_levels);
        return by_names(names, levels);
    }
    if (kind != Kind::indices)
        return kind == Kind::spread ? Order::spread(depth) : Order::packed(depth);
    if (count_of(indices) == depth)
        return Order(indices);
    // Whether a job spans switches is the scheduler's doing, so an order may take no notice of
    // them.
    if (const int switches = switch_levels(levels); count_of(indices) == depth - switches) {
        std::vector<int> widened;
        for (const int index : indices)
            for (int level = index + switches; level >= (index == 0 ? 0 : index + switches);
                 level--)
                widened.push_back(level);
        return Order(widened);
    }
    const std::string cause = "the order has " + counted(count_of(indices), "level") +
                              ", but the hierarchy " + describe(levels) + " has " +
                              std::to_string(depth);
    if (count_of(indices) > depth && hidden_levels.unbound)
        throw Error(cause + ", because the ranks are not bound to cores.", how_to_bind);
    throw Error(cause + ".", "Write an order like " + Order::spread(depth).text() +
                                 ", or use level names, which fit any machine.");
}

Map map_of(const OrderSpec &spec, const Layout &layout, const HiddenLevels &hidden_levels) {
    if (spec.kind == Kind::none)
        return Map::identity(layout.size());
    if (spec.kind == Kind::automatic)
        throw Error(
            "only a running job can choose by itself.",
            "Run `radixrank advise RECORDING --output MAPFILE`, and write file:MAPFILE here.");
    if (spec.kind == Kind::grid)
        return grid_map(spec.grid.fitted_to(layout.size()), layout);
    if (spec.kind == Kind::random)
        return Map::random(layout.size(), spec.seed);
    if (spec.kind == Kind::file)
        return read_map_file(spec.path, layout.size());
    return {layout, spec.resolve(layout.levels(), hidden_levels)};
}

std::string order_names(const Order &order, const std::vector<Level> &levels) {
    std::vector<std::string> names;
    for (const int level : order.levels()) {
        if (levels[level].name.empty())
            return "";
        names.push_back(levels[level].name);
    }
    return join(names, ",");
}

} // namespace radixrank
