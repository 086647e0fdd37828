// Which node each rank is on, in the launchers' notations, and what they cannot take.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace radixrank {

// Whether Linux starts a program with this as one argument, or as one NAME=VALUE.
bool fits_one_argument(std::string_view word);

class NodeSequence {
public:
    // Nodes are numbered from 0, as the launcher lists them, and each has at least one rank.
    explicit NodeSequence(const std::vector<int> &node_of_rank);

    // N if ranks go round all the nodes N at a time, and otherwise 0. The last round may end early.
    int plane() const;

    // The node and the count of each stretch of consecutive ranks on one node.
    const std::vector<std::pair<int, int>> &runs() const { return runs_; }

    // The value for Flux's --taskmap=manual:.
    std::string flux_taskmap() const;

    // These give a warning, or nothing, if it depends on a launch's MPI whether that is hit. They
    // throw if any launch would be.

    // For a host file of lines HOST:COUNT: one for each host if there is a plane, else for each
    // run.
    std::string check_for_hydra() const;

    // For --distribution=plane if there is a plane, and else for --distribution=arbitrary.
    std::string check_for_slurm() const {
        return plane() > 0 ? check_for_slurm_plane(false) : check_for_slurm_host_file();
    }
    std::string check_for_slurm_plane(bool is_known_to_use_pmi) const;
    std::string check_for_slurm_host_file() const;

private:
    std::vector<std::pair<int, int>> runs_;
    int ranks_;
    int nodes_ = 0;
};

} // namespace radixrank
