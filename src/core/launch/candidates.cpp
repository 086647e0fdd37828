#include "core/launch/candidates.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/order/catalogue.hpp"
#include "core/placement/plan.hpp"

namespace radixrank {
namespace {

// Could not be one item of a single order's list.
bool stands_alone(std::string_view piece) {
    const std::string word = lower(piece);
    return word.find_first_of("-:") != std::string::npos || word == "packed" || word == "spread" ||
           word == "none" || word == "default";
}

} // namespace

std::vector<std::string> split_orders(const std::vector<std::string> &arguments) {
    std::vector<std::string> orders;
    for (const auto &argument : arguments) {
        auto pieces = split(argument, ",");
        if (!std::all_of(pieces.begin(), pieces.end(), stands_alone))
            pieces = {trim(argument)};
        for (const auto piece : pieces) {
            orders.emplace_back(lower(piece) == "default" ? "none" : piece);
            from_source(quote(piece), [&] { OrderSpec::parse(orders.back()); });
        }
    }
    return orders;
}

void check_orders(const std::vector<std::string> &orders, const Layout &layout) {
    for (const auto &order : orders)
        from_source("order " + printable(order), [&] { map_of(OrderSpec::parse(order), layout); });
}

std::vector<std::string> other_orders(const Report &baseline, int limit,
                                      std::optional<int> group_size) {
    const Layout layout = baseline.layout();
    const Map placed = baseline.map();
    std::vector<std::string> orders;
    for (const auto &order : distinct_orders(layout, limit + 1, group_size))
        if (count_of(orders) < limit && !(Map(layout, order) == placed))
            orders.push_back(order.text());
    std::sort(orders.begin(), orders.end());
    return orders;
}

} // namespace radixrank
