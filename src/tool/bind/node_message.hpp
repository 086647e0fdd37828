// One message from a node's ranks, which all meet the same fault and cannot talk yet.
#pragma once

#include <string>

namespace radixrank {

// Says it unless another child of the same launcher is doing so. In a launch it takes a second,
// since the launcher ends all ranks when the first has failed.
void say_once_on_node(const std::string &message);

} // namespace radixrank
