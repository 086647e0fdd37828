#include "core/collective/heuristics.hpp"

#include <set>

namespace radixrank {
namespace {

class SlotAssigner {
public:
    explicit SlotAssigner(const Layout &layout) : layout_(layout), slots_(layout.size(), -1) {
        slots_[0] = 0;
        for (int slot = 1; slot < layout.size(); slot++)
            free_.insert(free_.end(), slot);
    }

    int size() const { return layout_.size(); }
    Map map() const { return Map(inverse(slots_)); }

    // In a tree, the closest is next to it in the order of the slots.
    void put(int rank, int partner) {
        const int near = slots_[partner];
        auto slot = free_.lower_bound(near);
        if (slot == free_.end() ||
            (slot != free_.begin() &&
             layout_.shared_levels(near, *std::prev(slot)) > layout_.shared_levels(near, *slot)))
            --slot;
        slots_[rank] = *slot;
        free_.erase(slot);
    }

private:
    const Layout &layout_;
    std::vector<int> slots_; // by rank
    std::set<int> free_;
};

// Later stages carry more. The thesis walks from partner to partner; taking whole stages in turn
// gives the same groups, and cannot strand a rank.
void place_doubling(SlotAssigner &assigner, int rank, int step) {
    for (int partner = assigner.size() / 2; partner > step; partner /= 2) {
        assigner.put(rank + partner, rank);
        place_doubling(assigner, rank + partner, partner);
    }
}

// Small subtrees first: the last stages have the most messages at once.
void place_broadcast(SlotAssigner &assigner, int rank) {
    for (int step = 1; (rank & step) == 0 && rank + step < assigner.size(); step *= 2) {
        assigner.put(rank + step, rank);
        place_broadcast(assigner, rank + step);
    }
}

// The heaviest edges, which are those nearest the root, first.
void place_gather(SlotAssigner &assigner) {
    int step = 1;
    while (2 * step < assigner.size())
        step *= 2;
    for (std::vector<int> placed = {0}; step > 0; step /= 2) {
        for (std::size_t i = 0, count = placed.size(); i < count; i++) {
            if (placed[i] + step < assigner.size()) {
                assigner.put(placed[i] + step, placed[i]);
                placed.push_back(placed[i] + step);
            }
        }
    }
}

} // namespace

Map order_for(Pattern pattern, const Layout &layout) {
    SlotAssigner assigner(layout);
    if (pattern == Pattern::recursive_doubling)
        place_doubling(assigner, 0, 0);
    else if (pattern == Pattern::binomial_broadcast)
        place_broadcast(assigner, 0);
    else if (pattern == Pattern::binomial_gather)
        place_gather(assigner);
    else
        for (int rank = 1; rank < assigner.size(); rank++)
            assigner.put(rank, rank - 1);
    return assigner.map();
}

} // namespace radixrank
