// A wrapper that gives each rank its GPU before the program starts.
#pragma once

#include "tool/export/export.hpp"

namespace radixrank {

Export gpu_script(const ExportRequest &request);

} // namespace radixrank
