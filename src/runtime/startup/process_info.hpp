// What each process tells rank 0 about itself.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

struct ProcessInfo {
    // `first_entries` is rank 0's environment, against which this process checks its own.
    static ProcessInfo of_this_process(int rank, const std::vector<std::string> &first_entries);

    static ProcessInfo deserialize(const std::string &bytes);
    std::string serialize() const;

    std::string host;
    std::string boot;    // tells apart machines that share a name
    std::string program; // equal for processes that may trade ranks
    std::string executable;
    std::string cores;
    std::string warning;
    std::string disagreement;  // how its settings differ from rank 0's
    std::string slurm_name;    // of its node
    std::string slurm_address; // these two as in core/network/tiers.hpp
    std::string slingshot_addresses;
    bool has_session = false;
};

} // namespace radixrank
