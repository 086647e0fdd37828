#include "runtime/communicators/creation.hpp"

#include "core/order/order_spec.hpp"
#include "runtime/communicators/hsplit.hpp"
#include "runtime/communicators/renumber.hpp"
#include "runtime/communicators/topologies.hpp"

#include <algorithm>

namespace radixrank {
namespace {

struct RuleSet {
    std::vector<Rule> rules;
    Sequences sequences = {};
};

RuleSet *rule_set = nullptr; // kept to the end

int apply_rules(const char *call, MPI_Comm *made) {
    const int size = size_of(*made);
    int sequence = rule_set->sequences.next(call, size);
    const auto covers = [&](const Rule &rule) { return rule.covers(call, size); };
    const auto members = std::any_of(rule_set->rules.begin(), rule_set->rules.end(), covers)
                             ? Members::of(*made)
                             : std::nullopt;
    if (!members)
        return MPI_SUCCESS;
    // Members may have made different numbers of such communicators.
    check(RR_MPI(Bcast)(&sequence, 1, MPI_INT, 0, *made));
    const auto rule =
        std::find_if(rule_set->rules.begin(), rule_set->rules.end(), [&](const Rule &each) {
            return covers(each) && (each.sequence == 0 || each.sequence == sequence);
        });
    const OrderSpec spec =
        rule == rule_set->rules.end() ? OrderSpec() : OrderSpec::parse(rule->order);
    if (spec.kind == OrderSpec::Kind::none)
        return MPI_SUCCESS;
    const Placement placement = members->placement();
    const Map map = map_of(spec, placement.layout);
    OwnedComm unmoved;
    if (!(map == placement.map))
        unmoved.comm =
            std::exchange(*made, renumbered(*made, placement.ranks_under(map)[rank_in(*made)]));
    return MPI_SUCCESS;
}

} // namespace

void hook_creation(const Features &features, const std::vector<Rule> &rules) {
    hook_topologies(features);
    if (features.hsplit)
        hook_hardware_splits();
    if (!rules.empty()) {
        rule_set = new RuleSet{.rules = rules};
        after_creation<apply_rules>();
    }
}

} // namespace radixrank
