// A run as JSON.
#pragma once

#include "core/base/json.hpp"
#include "core/learn/run.hpp"

namespace radixrank {

Json run_to_json(const PastRun &run);

// A run of version 1 has no signs and no entry, and its traffic is in `other_traffic`.
PastRun run_from_json(const Json &root);

// These throw unless the field makes sense.
double figure_in(const Json &root, const char *field, double most);
Signature signature_in(const Json &root);

} // namespace radixrank
