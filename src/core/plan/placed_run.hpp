// A run whose launcher has applied the order, seen as the library would have made it: the job as
// launched without that, and a map.
#pragma once

#include "core/plan/plan.hpp"

namespace radixrank {

struct PlacedRun {
    // From the report that PLACED names. Throws if that is not of this job, and warns of a rank
    // that is not where it says.
    static PlacedRun of(const Settings &settings, const Job &job);

    Placement launch;
    Map map;
};

} // namespace radixrank
