#include "tool/bind/node_message.hpp"

#include "core/base/checksum.hpp"
#include "core/base/error.hpp"
#include "core/launcher/launched_rank.hpp"

#include <cerrno>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace radixrank {

void say_once_on_node(const std::string &message) {
    const auto rank = LaunchedRank::of(current_environment());
    if (!rank || rank->local_ranks == 1)
        return say(message);
    // Only one process can hold an abstract socket's name, and it leaves no file behind.
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    const std::string name =
        "radixrank-" + std::to_string(getppid()) + "-" + Checksum().add(message).decimal();
    name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    const int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (holder < 0 ||
        bind(holder, reinterpret_cast<const sockaddr *>(&address), sizeof address) == 0 ||
        errno != EADDRINUSE)
        say(message);
    sleep(1);
}

} // namespace radixrank
