#include "tool/launch/candidates.hpp"

#include "core/advice/advice.hpp"
#include "core/base/file.hpp"
#include "core/order/catalogue.hpp"
#include "core/order/map_file.hpp"
#include "core/order/order_spec.hpp"
#include "core/plan/plan.hpp"

#include <filesystem>
#include <set>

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
    const auto &[layout, placed] = baseline.placement;
    std::vector<std::string> orders;
    for (const auto &order : distinct_orders(layout, limit + 1, group_size))
        if (count_of(orders) < limit && !(Map(layout, order) == placed))
            orders.push_back(order.text());
    std::sort(orders.begin(), orders.end());
    return orders;
}

std::vector<AdvisedOrder> advised_orders(const Recording &recording, const Report &baseline,
                                         const Settings &settings, int limit,
                                         const std::string &folder) {
    if (recording.ranks() != count_of(baseline.processes))
        throw Error("--profile is a recording of " + counted(recording.ranks(), "rank") +
                        ", but the job has " + std::to_string(baseline.processes.size()) + ".",
                    "Record a run of this size.");
    const MappingTarget target{.launch = baseline.launch()};
    AdviceOptions options = advice_options(settings, target.launch.layout);
    if (recording.job)
        options.kinds = recording.job->programs;
    const Advice advice = advise(Workload::of(recording), recording, target, options);
    std::set<double> predictions; // equal ones are the same placement in all that matters
    std::vector<AdvisedOrder> orders;
    for (const Candidate &candidate : advice.candidates) {
        if (count_of(orders) == limit)
            break;
        const Map map = candidate.map();
        if (candidate.broken_quota >= 0 ||
            !predictions.insert(candidate.prediction.seconds).second ||
            map == baseline.placement.map)
            continue;
        if (candidate.kind <= Candidate::Kind::grid) {
            const std::string names =
                candidate.order ? order_names(*candidate.order, candidate.levels) : "";
            orders.push_back({.order = candidate.is_portable() ? candidate.order_text : "none",
                              .name = names.empty() ? candidate.label() : names,
                              .description = ""});
            continue;
        }
        // Named by its content, so that a line pasted from an earlier comparison keeps its map.
        const std::string path =
            folder + "/advised-" + std::to_string(map.fingerprint() % 1000000) + ".map";
        write_file(path, "# " + candidate.label() + "\n" + map_file_text(target.launch, map));
        orders.push_back({.order = "file:" + std::filesystem::absolute(path).string(),
                          .name = "file:" + path,
                          .description = candidate.kind == Candidate::Kind::map
                                             ? "a map"
                                             : "an order of split levels"});
    }
    return orders;
}

} // namespace radixrank
