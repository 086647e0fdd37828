// The forms of BenchmarkResults. Measurements come in pairs: one group alone, then all at once.
#include "core/base/json.hpp"
#include "core/base/permutation.hpp"
#include "core/base/quantity.hpp"
#include "tool/bench/benchmark.hpp"
#include "tool/draw/table.hpp"

namespace radixrank {
namespace {

template <class Item>
Item &find_or_add(std::vector<Item> &items, std::string Item::*key, const std::string &value) {
    for (auto &item : items)
        if (item.*key == value)
            return item;
    items.emplace_back().*key = value;
    return items.back();
}

} // namespace

std::string BenchmarkResults::table() const {
    auto pairs = sequence(count_of(measurements) / 2);
    std::stable_sort(pairs.begin(), pairs.end(), [&](int a, int b) {
        return std::tie(measurements[2 * a].collective, measurements[2 * a].bytes) <
               std::tie(measurements[2 * b].collective, measurements[2 * b].bytes);
    });
    std::vector<Row> rows = {
        {"collective", "size", "order", "one group", "all groups", "1st decile", "9th decile"}};
    for (const int pair : pairs) {
        const Measurement &one = measurements[2 * pair];
        const ValueRange &all = measurements[2 * pair + 1].bandwidth;
        rows.push_back({one.collective, bytes_text(one.bytes), printable(one.order),
                        significant(one.bandwidth.value, 3), significant(all.value, 3),
                        significant(all.low, 3), significant(all.high, 3)});
    }
    return "MB/s per group of " + std::to_string(group_size) + " on " + hierarchy + "\n\n" +
           aligned(rows);
}

std::string BenchmarkResults::csv() const {
    std::vector<Row> rows = {
        {"order", "collective", "groups", "bytes", "mb_per_s", "decile_1", "decile_9"}};
    for (const auto &m : measurements)
        rows.push_back({m.order, m.collective, m.all_groups ? "all" : "one",
                        std::to_string(m.bytes), significant(m.bandwidth.value, 6),
                        significant(m.bandwidth.low, 6), significant(m.bandwidth.high, 6)});
    return to_csv(rows);
}

std::string BenchmarkResults::json() const {
    Json items = Json::array();
    for (const auto &m : measurements)
        items.push_back({{"order", m.order},
                         {"collective", m.collective},
                         {"groups", m.all_groups ? "all" : "one"},
                         {"bytes", m.bytes},
                         {"mb_per_s", m.bandwidth.value},
                         {"decile_1", m.bandwidth.low},
                         {"decile_9", m.bandwidth.high}});
    return document({{"format", "radixrank-bench"},
                     {"version", version},
                     {"hierarchy", hierarchy},
                     {"comm_size", group_size},
                     {"mpi_library", or_null(mpi_library)},
                     {"results", items}});
}

std::string BenchmarkResults::chart() const {
    std::vector<Panel> panels;
    Words sizes;
    for (const auto &m : measurements) {
        auto &panel = find_or_add(
            panels, &Panel::title,
            m.collective + (m.all_groups ? ", all groups at once" : ", one group alone"));
        auto &values = find_or_add(panel.curves, &Curve::label, m.order).values;
        values.push_back(m.bandwidth);
        if (panel.curves.size() == 1 && values.size() > sizes.size())
            sizes.push_back(bytes_text(m.bytes));
    }
    return bandwidth_chart("MB/s per group of " + std::to_string(group_size) + " on " + hierarchy +
                               ", with the first and last deciles",
                           sizes, panels);
}

} // namespace radixrank
