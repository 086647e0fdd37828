// Lists of hosts, as users, schedulers and launchers write them.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

struct HostList {
    struct Host {
        std::string name;
        std::int64_t slots = 0; // the sum of its counts; an entry without one counts 1
        bool has_stated_slots = false;
    };

    // Slurm's node[01-04], a launcher's a:2,b:2, LSF's "a 2 b 2" and 2*a:2*b, and PBS's exec_host
    // and exec_vnode.
    static HostList parse(std::string_view text);

    // Lines as parse takes them: a host file of PBS, LSF, SGE, Hydra or Open MPI, or a rankfile.
    static HostList read(const std::string &path);

    // Of the job that this process is in, by its scheduler's variables. Empty outside a job.
    static HostList of_allocation();

    Words names() const;

    // Whether the first host seems to be one from which LSF launches a job on the other `nodes`.
    bool starts_with_launch_node(int nodes) const;

    std::vector<Host> hosts; // each once, by first appearance
};

} // namespace radixrank
