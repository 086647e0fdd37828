// How ranks hand their counts to the first rank of their node without MPI. The socket has a name
// but no file, so a job that is killed leaves nothing behind.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace radixrank {

// Sleeps for a moment. False once it is too late to go on.
using KeepWaiting = std::function<bool()>;

// The parts of that many other ranks, or fewer if they do not come in time.
std::vector<std::string> collect_on_node(const std::string &name, int others,
                                         const KeepWaiting &keep_waiting);

void hand_in_on_node(const std::string &name, const std::string &part,
                     const KeepWaiting &keep_waiting);

} // namespace radixrank
