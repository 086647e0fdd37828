// This node's addresses in its network.
#pragma once

#include <string>

namespace radixrank {

// Those of its hsn interfaces, as tiers_from_slingshot takes them; empty if it has none.
std::string own_slingshot_addresses();

} // namespace radixrank
