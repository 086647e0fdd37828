#include "runtime/record/node_socket.hpp"

#include "core/base/bytes.hpp"
#include "core/base/file.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace radixrank {
namespace {

Descriptor fresh_socket(int flags) {
    return Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
}

bool use_name(decltype(&::connect) use, const Descriptor &socket, const std::string &name) {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    ("radixrank-" + name).copy(address.sun_path + 1, sizeof address.sun_path - 1);
    return socket.fd() >= 0 &&
           use(socket.fd(), reinterpret_cast<const sockaddr *>(&address), sizeof address) == 0;
}

void limit_waits(const Descriptor &socket) {
    const timeval limit{.tv_sec = 2, .tv_usec = 0};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
        ::setsockopt(socket.fd(), SOL_SOCKET, option, &limit, sizeof limit);
}

// Any user may connect to such a name, or take it.
bool is_own_users(const Descriptor &socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket.fd(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == ::geteuid();
}

bool receive_all(const Descriptor &socket, void *bytes, std::size_t length) {
    return ::recv(socket.fd(), bytes, length, MSG_WAITALL) == static_cast<ssize_t>(length);
}

} // namespace

std::vector<std::string> collect_on_node(const std::string &name, int others,
                                         const KeepWaiting &keep_waiting) {
    std::vector<std::string> parts;
    const Descriptor listener = fresh_socket(SOCK_NONBLOCK);
    if (!use_name(::bind, listener, name) || ::listen(listener.fd(), others) != 0)
        return parts;
    while (count_of(parts) < others) {
        const Descriptor rank(::accept4(listener.fd(), nullptr, nullptr, SOCK_CLOEXEC));
        if (rank.fd() < 0 || !is_own_users(rank)) {
            if (keep_waiting())
                continue;
            break;
        }
        limit_waits(rank);
        std::size_t length = 0;
        if (!receive_all(rank, &length, sizeof length) ||
            !receive_all(rank, parts.emplace_back(length, '\0').data(), length))
            return {};
    }
    return parts;
}

void hand_in_on_node(const std::string &name, const std::string &part,
                     const KeepWaiting &keep_waiting) {
    do {
        const Descriptor socket = fresh_socket(0);
        limit_waits(socket);
        if (use_name(::connect, socket, name)) {
            const std::string bytes = to_bytes(part); // its length comes first
            if (is_own_users(socket))
                ::send(socket.fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
            return;
        }
    } while (keep_waiting());
}

} // namespace radixrank
