// Orders that suit one algorithm each (Mirsadeghi, 2017, algorithms 4.2 to 4.5). Each takes the
// ranks in the order of their importance, and puts each on the free slot closest to its partner.
#pragma once

#include "core/order/map.hpp"

namespace radixrank {

enum class Pattern {
    recursive_doubling, // for a power of two
    ring,
    binomial_broadcast,
    binomial_gather
};

Map order_for(Pattern pattern, const Layout &layout);

} // namespace radixrank
