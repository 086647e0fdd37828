#include "core/config/settings_table.hpp"

#include "core/base/text.hpp"

namespace radixrank {

const std::vector<Key> &keys() {
    static const std::vector<Key> table = {
        {"order", true, true,
         "1-0-2, socket,node,core, packed, spread, none, random:N, file:PATH, auto"},
        {"hierarchy", true, true, "2,2,4 or node:*,socket:2,core:4; unset, it is detected"},
        {"config", true, false, "a libconfig file with these settings as lower-case keys"},
        {"base", true, true, "slots (default) or launcher: what the order renumbers"},
        {"on_error", true, true, "abort (default) or warn"},
        {"verbose", false, true, "rank 0 says what was applied"},
        {"report", false, true, "a file for each process's host, cores and ranks, as JSON"},
        {"select", true, true, "an order of a node's levels: bind its ranks to the first cores"},
        {"cores_per_rank", true, true, "how many cores select gives each rank (1)"},
        {"record", true, true, "a folder in which to record the traffic"},
        {"profile", true, true, "the recording that the order auto decides from"},
        {"network", true, true, "Slurm's topology file or ibnetdiscover's output, or none"},
        {"routes", true, true, "a folder of ibroute tables, for auto to place nodes by"},
        {"gpu", true, true, "each rank gets one GPU, through its vendor's variable"},
        {"reorder", true, true, "cart, graph: honour reorder = true in those calls"},
        {"communicators", true, true, "rules that give communicators their own orders"},
        {"hsplit", true, true, "serve MPI_Comm_split_type's hardware splits"},
        {"collectives", true, true, "bcast, reduce, allreduce, allgather, neighbor, or all"},
        {"bcast_from", true, true, "the fewest bytes for our Bcast"},
        {"reduce_from", true, true, "the fewest bytes for our Reduce"},
        {"allreduce_from", true, true, "the fewest bytes for our Allreduce"},
        {"allgather_from", true, true, "the fewest bytes of a result for our Allgather"},
        {"neighbor_up_to", true, true, "the most bytes of a block that is combined"},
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
