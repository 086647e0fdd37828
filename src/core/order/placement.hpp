// Which rank sits where: the one type that joins a layout and a map.
#pragma once

#include "core/order/map.hpp"

namespace radixrank {

struct Placement {
    // Some of a job's slots as a machine of their own. `slots` are the job's, by rank.
    static Placement of_slots(const Layout &job, const std::vector<int> &slots);

    int size() const { return map.size(); }

    // By rank here, the rank that `other` puts in the same slot.
    std::vector<int> ranks_under(const Map &other) const;

    // `wanted`, but each slot keeps a rank of the kind that it has here. A kind's ranks are dealt
    // out in the wanted order. `kinds` are by rank and below the size; if there are none, all are
    // alike.
    Map within_kinds(const Map &wanted, const std::vector<int> &kinds) const;

    Layout layout;
    Map map;
};

} // namespace radixrank
