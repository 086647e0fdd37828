#include "tool/export/node_sequence.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace radixrank {
namespace {

// These count the final zero.
constexpr std::size_t argument_bytes = std::size_t{128} * 1024; // Linux's MAX_ARG_STRLEN
constexpr std::size_t pmi_value_bytes = 1024;
constexpr std::size_t mpich_4_value_bytes = 674; // what it leaves for one in a line of 1,024

// Runs of one length on consecutive nodes.
struct NodeBlock {
    int first_node;
    int nodes;
    int ranks_on_each;

    std::string numbers() const { return join(std::vector{first_node, nodes, ranks_on_each}, ","); }
};

std::vector<NodeBlock> blocks_of(const std::vector<std::pair<int, int>> &runs) {
    std::vector<NodeBlock> blocks;
    for (const auto &[node, count] : runs)
        if (!blocks.empty() && blocks.back().first_node + blocks.back().nodes == node &&
            blocks.back().ranks_on_each == count)
            blocks.back().nodes++;
        else
            blocks.push_back({.first_node = node, .nodes = 1, .ranks_on_each = count});
    return blocks;
}

// PMI_process_mapping, from which MPI learns which ranks share a node.
std::string process_mapping(const std::vector<std::pair<int, int>> &runs) {
    const auto text_of = [](const NodeBlock &block) { return "(" + block.numbers() + ")"; };
    return "(vector," + join(blocks_of(runs), ",", text_of) + ")";
}

// MPICH 5 writes a block of one rank as its node's number.
std::string short_mapping(const std::vector<std::pair<int, int>> &runs) {
    const auto text_of = [](const NodeBlock &block) {
        const bool is_one_rank = block.nodes == 1 && block.ranks_on_each == 1;
        return is_one_rank ? std::to_string(block.first_node) : "(" + block.numbers() + ")";
    };
    return "(vector," + join(blocks_of(runs), ",", text_of) + ")";
}

std::string needing(const std::string &mapping) {
    return " or more, and this map's has " + std::to_string(mapping.size()) + " bytes.";
}

std::string warning_of(const Words &troubles, const std::string &cure) {
    return troubles.empty() ? "" : "warning: " + join(troubles, "\n") + "\n" + cure;
}

std::string slurm_warning(Words troubles, const std::string &mapping) {
    if (!fits_one_argument("SLURM_PMIX_MAPPING_SERV=" + mapping))
        troubles.push_back("srun --mpi=pmix fails on a process mapping of 128 KiB" +
                           needing(mapping));
    return warning_of(troubles, "For such a launch, use the preload.");
}

} // namespace

bool fits_one_argument(std::string_view word) { return word.size() < argument_bytes; }

NodeSequence::NodeSequence(const std::vector<int> &node_of_rank) : ranks_(count_of(node_of_rank)) {
    for (const int node : node_of_rank) {
        if (runs_.empty() || runs_.back().first != node)
            runs_.emplace_back(node, 0);
        runs_.back().second++;
        nodes_ = std::max(nodes_, node + 1);
    }
}

int NodeSequence::plane() const {
    const int size = runs_.front().second;
    for (int run = 0; run < count_of(runs_); run++) {
        const auto [node, count] = runs_[run];
        const bool is_last = run + 1 == count_of(runs_);
        if (node != run % nodes_ || count > size || (count < size && !is_last))
            return 0;
    }
    return size;
}

std::string NodeSequence::flux_taskmap() const {
    std::vector<std::pair<std::string, int>> repeated;
    for (const NodeBlock &block : blocks_of(runs_)) {
        if (repeated.empty() || repeated.back().first != block.numbers())
            repeated.emplace_back(block.numbers(), 0);
        repeated.back().second++;
    }
    const auto text_of = [](const std::pair<std::string, int> &block) {
        return "[" + block.first + "," + std::to_string(block.second) + "]";
    };
    return "[" + join(repeated, ",", text_of) + "]";
}

std::string NodeSequence::check_for_hydra() const {
    if (plane() > 0)
        return "";
    auto lines = runs_;
    for (int line = 0; line < count_of(lines); line++)
        lines[line].first = line;
    const std::string mapping = process_mapping(lines);
    if (const std::string shortest = short_mapping(lines); shortest.size() >= pmi_value_bytes)
        throw Error("Hydra crashes on a process mapping of 1024 bytes" + needing(shortest),
                    "Use the preload.");
    Words troubles;
    if (count_of(lines) > nodes_)
        troubles.push_back("MPICH's Hydra takes the host file's " +
                           counted(count_of(lines), "line") + " for as many nodes, not for " +
                           std::to_string(nodes_) +
                           ".\nRanks on different lines then share no memory, and "
                           "MPI_COMM_TYPE_SHARED parts them.");
    if (mapping.size() >= mpich_4_value_bytes)
        troubles.push_back("MPICH 4.0 crashes on a process mapping of 674 bytes" +
                           needing(mapping));
    // Not -rankmap: MPICH 5.0.2 packs such a map's repeats wrongly, and joins different nodes.
    return warning_of(troubles, "Use the preload.");
}

// Unlike Hydra, Slurm spells out every round of a plane.
std::string NodeSequence::check_for_slurm_plane(bool is_known_to_use_pmi) const {
    const std::string mapping = process_mapping(runs_);
    if (is_known_to_use_pmi && mapping.size() >= pmi_value_bytes)
        throw Error("under srun --mpi=pmi2, MPI reads no process mapping of 1024 bytes" +
                        needing(mapping),
                    "Use the preload.");
    Words troubles;
    if (mapping.size() >= mpich_4_value_bytes)
        troubles.push_back(
            "under srun --mpi=pmi2, MPICH 4.0 crashes on a process mapping of 674 bytes" +
            needing(mapping));
    if (mapping.size() >= pmi_value_bytes)
        troubles.emplace_back(
            "MPICH 5 cuts it off at 1024 bytes, and is then wrong about which ranks share a node.");
    return slurm_warning(troubles, mapping);
}

std::string NodeSequence::check_for_slurm_host_file() const {
    Words troubles;
    if (ranks_ > nodes_)
        troubles.emplace_back(
            "under srun --mpi=pmi2 -m arbitrary, MPICH takes each rank for a node.\n"
            "Ranks then share no memory, and MPI_COMM_TYPE_SHARED parts them.");
    return slurm_warning(troubles, process_mapping(runs_));
}

} // namespace radixrank
