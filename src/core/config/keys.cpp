#include "core/config/keys.hpp"

#include "core/base/text.hpp"

namespace radixrank {

const std::vector<Key> &keys() {
    static const std::vector<Key> table = {
        {"order", true, true, "1-0-2, socket,node,core, packed, spread, none, random:N, file:PATH"},
        {"hierarchy", true, true, "2,2,4 or node:*,socket:2,core:4; unset, it is detected"},
        {"config", true, false, "a libconfig file with these settings as lower-case keys"},
        {"base", true, true, "slots (default) or launcher: what the order renumbers"},
        {"on_error", true, true, "abort (default) or warn"},
        {"verbose", false, true, "rank 0 says what was applied"},
        {"report", false, true, "a file for each process's host, cores and ranks, as JSON"},
        {"select", true, true, "an order of a node's levels: bind its ranks to the first cores"},
        {"cores_per_rank", true, true, "how many cores select gives each rank (1)"},
        {"timeout", false, false, "seconds to wait at MPI_Init for ranks without the library"},
    };
    return table;
}

const Key *find_key(const std::string &name) {
    for (const auto &key : keys())
        if (name == key.name)
            return &key;
    return nullptr;
}

std::string variable_of(const std::string &key) { return "RADIXRANK_" + upper(key); }

} // namespace radixrank
