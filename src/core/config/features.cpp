#include "core/config/features.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/order/order_spec.hpp"

#include <climits>

namespace radixrank {
namespace {

using Switches = std::vector<std::pair<std::string, bool *>>;

void enable(std::string_view list, const Switches &switches) {
    std::vector<std::string> names = {"all", "none"};
    for (const auto &entry : switches)
        names.push_back(entry.first);
    for (const auto &item : list_items(replaced(lower(list), "neighbour", "neighbor"), ",;")) {
        if (!contains(names, item))
            throw Error(quote(item) + " is not one of its values.",
                        did_you_mean(item, names) + "Write a list of " + join(names, ", ") + ".");
        for (const auto &[name, flag] : switches)
            *flag = *flag || item == name || item == "all";
    }
}

const char *const form =
    "A rule is { call = \"split\"; size = 4; sequence = 1; order = \"spread\"; }, "
    "where size and sequence may be left out.";

std::string checked_call(std::string_view text) {
    static const std::vector<std::string> calls = {"dup",
                                                   "split",
                                                   "split_type",
                                                   "create",
                                                   "create_group",
                                                   "cart_create",
                                                   "cart_sub",
                                                   "graph_create",
                                                   "dist_graph_create",
                                                   "dist_graph_create_adjacent"};
    std::string call = replaced(replaced(lower(text), "mpi_", ""), "comm_", "");
    if (!contains(calls, call))
        throw Error("a rule cannot match the call " + quote(text) + ".",
                    did_you_mean(call, calls) + "The calls are " + join(calls, ", ") + ".");
    return call;
}

Rule parse_rule(std::string_view text) {
    Rule rule;
    for (auto value : words_of(text)) {
        const std::string key = lower(take(value, "="));
        const auto number = static_cast<int>(parse_unsigned(value, INT_MAX).value_or(0));
        if (key == "call")
            rule.call = checked_call(value);
        else if (key == "order")
            rule.order = value;
        else if (key != "size" && key != "sequence")
            throw Error("a rule has no " + quote(key) + ".", form);
        else if (number == 0)
            throw Error("a rule's " + key + " is " + quote(value) + ".",
                        "Write a whole number from 1.");
        else
            (key == "size" ? rule.size : rule.sequence) = number;
    }
    if (rule.call.empty() || rule.order.empty())
        throw Error("a rule needs a call and an order.", form);
    const OrderSpec spec = OrderSpec::parse(rule.order);
    if (spec.kind == OrderSpec::Kind::file || spec.kind == OrderSpec::Kind::automatic)
        throw Error(
            "a rule's order cannot be " + quote(rule.order) + ".",
            "Write level numbers or names, packed, spread, none, grid:16x8x8 or random:SEED.");
    if (spec.kind == OrderSpec::Kind::grid && rule.size > 0)
        spec.grid.fitted_to(rule.size);
    return rule;
}

} // namespace

Features::Features() {
    for (std::size_t row = 0; row < collectives.size(); row++)
        collectives[row].size = collective_kinds[row].default_size;
}

void Features::enable_reordering(std::string_view list) {
    enable(list, {{"cart", &cart}, {"graph", &graph}});
}

void Features::enable_collectives(std::string_view list) {
    Switches switches;
    for (std::size_t row = 0; row < collectives.size(); row++)
        switches.emplace_back(collective_kinds[row].name, &collectives[row].enabled);
    enable(list, switches);
}

bool Features::any_collective() const {
    return std::any_of(collectives.begin(), collectives.end(),
                       [](const CollectiveSetting &setting) { return setting.enabled; });
}

std::vector<Rule> Rule::parse_all(std::string_view text) {
    std::vector<Rule> rules;
    for (const auto piece : split(text, ";"))
        if (!piece.empty())
            rules.push_back(parse_rule(piece));
    return rules;
}

} // namespace radixrank
