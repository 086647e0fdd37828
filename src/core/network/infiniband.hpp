// What InfiniBand's own tools print: ibnetdiscover's cables, and ibroute's forwarding tables.
#pragma once

#include "core/network/network.hpp"

#include <string_view>
#include <unordered_map>

namespace radixrank {

bool is_ibnetdiscover(std::string_view text);

// The default format, or that of `ibnetdiscover -p`. `path` is for messages.
Network parse_ibnetdiscover(std::string_view text, const std::string &path);

struct ForwardingTable {
    std::string source;                 // "FILE:LINE" of its heading
    std::unordered_map<int, int> ports; // by destination LID
};

// By the switch's GUID, from one file or from each file of a folder.
std::map<std::string, ForwardingTable> read_forwarding_tables(const std::string &path);

} // namespace radixrank
