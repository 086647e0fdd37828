// The maps that are worth a trial for one kind of work on one shape of allocation.
#pragma once

#include "core/advice/advice.hpp"

namespace radixrank {

// Of the run, for a map to be tried.
constexpr double least_predicted_gain = 0.01;

// The ranks that may trade places on an allocation, and what places cost there.
struct AdviceQuestion {
    // Equal for allocations that one map serves: those that differ only in their hosts and
    // switches.
    std::string shape() const;

    MappingTarget target;
    AdviceOptions options;
};

struct AdvisedMap {
    std::string fingerprint() const { return std::to_string(map.fingerprint()); }

    Map map;
    std::string label;
    std::string recipe = {}; // an order that means the same at any size; empty if there is none
    Saving saving = {};
};

struct LearntAdvice {
    // `earlier` stays the best if it is nearly as good, so that its trials go on counting.
    static LearntAdvice of(const Recording &recording, const Workload &workload,
                           const AdviceQuestion &question,
                           const std::optional<AdvisedMap> &earlier);

    bool is_worth_a_trial() const { return is_needed || best.saving.high >= least_predicted_gain; }

    AdvisedMap best;
    std::optional<AdvisedMap> runner_up = {}; // if the model cannot tell the two apart
    bool is_needed = false;                   // for another reason than its saving, such as APART
    double seconds = 0;                       // of the recording that it is from
};

// Nothing if the recipe does not fit, or would move no rank.
std::optional<AdvisedMap> by_recipe(const std::string &recipe, const AdviceQuestion &question);

} // namespace radixrank
