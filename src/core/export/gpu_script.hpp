// A wrapper that gives each rank its GPU before the program starts.
#pragma once

#include "core/export/export.hpp"

namespace radixrank {

Export gpu_script(const Placement &placement);

} // namespace radixrank
