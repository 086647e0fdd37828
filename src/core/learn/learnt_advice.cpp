#include "core/learn/learnt_advice.hpp"

#include "core/base/checksum.hpp"
#include "core/order/map_file.hpp"
#include "core/order/order_spec.hpp"

namespace radixrank {
namespace {

// The model cannot tell maps apart whose runs it predicts within this share.
constexpr double doubt_in_model = 0.02;

// An order by its levels' names, or a grid with open extents, if that gives the map here.
std::string recipe_for(const Candidate &candidate, const Advice &advice,
                       const AdviceQuestion &question) {
    Words recipes;
    if (candidate.kind == Candidate::Kind::order && candidate.order)
        recipes.push_back(order_names(*candidate.order, candidate.levels));
    if (!advice.grid.empty())
        recipes.push_back("grid:" + join(Words(advice.grid.size(), "*"), "x"));
    for (const std::string &recipe : recipes)
        if (const auto made = by_recipe(recipe, question); made && made->map == candidate.map())
            return recipe;
    return "";
}

// Whether they differ only by which node is which, and by the places within the innermost level.
bool group_alike(const Map &one, const Map &other, const Layout &layout) {
    const std::vector<int> slots = other.slots_by_rank();
    const std::vector<int> &ranks = one.ranks_by_slot();
    for (int level = 0; level + 1 < layout.depth(); level++) {
        const std::vector<int> starts = layout.starts(level);
        for (int member = 0; member + 1 < count_of(starts); member++)
            for (int slot = starts[member] + 1; slot < starts[member + 1]; slot++)
                if (layout.shared_levels(slots[ranks[slot]], slots[ranks[slot - 1]]) <= level)
                    return false;
    }
    return true;
}

// A map with the very same prediction is most likely the same one, mirrored or shifted.
const Candidate *runner_up_to(const Map &best, const Advice &advice, const Layout &layout) {
    const double limit = std::min((1 + doubt_in_model) * advice.best().run_seconds,
                                  (1 - least_predicted_gain) * advice.launcher().run_seconds);
    const double transfer = advice.best().prediction.seconds;
    for (const Candidate &other : advice.candidates)
        if (!other.is_estimate && other.broken_quota < 0 && other.run_seconds <= limit &&
            std::abs(other.prediction.seconds - transfer) > 1e-6 * transfer &&
            !group_alike(best, other.map(), layout))
            return &other;
    return nullptr;
}

} // namespace

std::string AdviceQuestion::shape() const {
    const Placement &launch = target.launch;
    const int switches = std::max(node_level(launch.layout.levels()), 0);
    std::vector<int> breaks = launch.layout.breaks();
    for (int &shared : breaks)
        shared = std::max(shared - switches, 0);
    const auto &costs = options.costs.per_byte;
    return Checksum()
        .add(join(breaks, ",") + ";" + join(options.apart, ",") + ";" + join(options.kinds, ","))
        .add(join(std::vector<double>(costs.begin() + switches, costs.end()), ","))
        .add(std::to_string(to_file_order(launch, launch.map).fingerprint()))
        .decimal();
}

LearntAdvice LearntAdvice::of(const Recording &recording, const Workload &workload,
                              const AdviceQuestion &question,
                              const std::optional<AdvisedMap> &earlier) {
    const Placement &launch = question.target.launch;
    const Advice advice = advise(workload, recording, question.target, question.options);
    const auto advised = [&](const Candidate &candidate, const Saving &saving) {
        return AdvisedMap{.map = candidate.map(),
                          .label = candidate.label(),
                          .recipe = recipe_for(candidate, advice, question),
                          .saving = saving};
    };
    LearntAdvice learnt{.best = advised(advice.best(), advice.saving.value_or(Saving())),
                        .is_needed = advice.evens_computing || advice.launcher().broken_quota >= 0};
    if (advice.best().kind == Candidate::Kind::launcher)
        return learnt;
    if (earlier && !broken_quota(advice.quotas, launch.layout, earlier->map)) {
        const RunModel run(recording, workload, launch, question.options.costs);
        if (const double kept = run.seconds(earlier->map);
            kept <= (1 + doubt_in_model) * advice.best().run_seconds &&
            kept < run.seconds_by_default()) {
            learnt.best = *earlier;
            learnt.best.saving = run.saving(earlier->map).value_or(Saving());
        }
    }
    if (const Candidate *second = runner_up_to(learnt.best.map, advice, launch.layout))
        learnt.runner_up = advised(*second, learnt.best.saving);
    return learnt;
}

std::optional<AdvisedMap> by_recipe(const std::string &recipe, const AdviceQuestion &question) {
    const Placement &launch = question.target.launch;
    try {
        const OrderSpec spec = OrderSpec::parse(recipe);
        if (!spec.permutes_levels() && spec.kind != OrderSpec::Kind::grid)
            return std::nullopt;
        Map map = launch.within_kinds(map_of(spec, launch.layout), question.options.kinds);
        if (map == launch.map ||
            broken_quota(quotas_for({}, question.options.apart, launch), launch.layout, map))
            return std::nullopt;
        return AdvisedMap{.map = std::move(map), .label = recipe, .recipe = recipe};
    } catch (const Error &) {
        return std::nullopt;
    }
}

} // namespace radixrank
