#include "core/launcher/own_order.hpp"

namespace radixrank {
namespace {

struct OrderVariable {
    const char *name;
    std::string_view parts = {}; // its value has one of them; any value counts if there are none
};

constexpr OrderVariable order_variables[] = {
    {.name = "MPICH_RANK_REORDER_METHOD", .parts = "0 2 3 4"}, // Cray's; 1 is its default
    {.name = "OMPI_MCA_rmaps_rank_file_path"},
    {.name = "OMPI_MCA_orte_rankfile"},
    {.name = "PRTE_MCA_rmaps_default_mapping_policy", .parts = "rankfile"},
    {.name = "SLURM_DISTRIBUTION", .parts = "arbitrary"},
    {.name = "SLURM_CPU_BIND_TYPE", .parts = "map_"},
    {.name = "HYDRA_BINDING", .parts = "user:"},
    {.name = "I_MPI_PIN_PROCESSOR_LIST"},
    {.name = "I_MPI_PIN_DOMAIN", .parts = "["},
    {.name = pinned_by_map_variable},
    {.name = "PALS_CPU_BIND", .parts = "list: mask:"},
    {.name = "LSB_RANK_HOSTFILE"},
    {.name = "LSB_PJL_TASK_GEOMETRY"}};

// Their starts, without dashes. The last two are values of options.
constexpr std::string_view order_options[] = {"rankfile", "rankmap", "map-by=rankfile", "user:"};

// As in a block launch or a cyclic one: the nodes take turns, each with as many ranks as in its
// first turn, until it is full.
bool is_dealt_in_turns(const std::vector<int> &nodes) {
    const int count = *std::max_element(nodes.begin(), nodes.end()) + 1;
    std::vector<int> left(count);
    for (const int node : nodes)
        left[node]++;
    std::vector<int> turns(count);
    int rank = 0;
    for (int node = 0; node < count; node++)
        for (; rank < count_of(nodes) && nodes[rank] == node; rank++)
            turns[node]++;
    if (contains(turns, 0))
        return false;
    for (rank = 0; rank < count_of(nodes);)
        for (int node = 0; node < count; node++)
            for (int dealt = 0; dealt < turns[node] && left[node] > 0; dealt++, left[node]--)
                if (nodes[rank++] != node)
                    return false;
    return true;
}

} // namespace

std::string own_order_of_launch(const Variables &variables, const Words &options,
                                const std::vector<int> &nodes) {
    for (const OrderVariable &sign : order_variables) {
        const std::string value = lower(value_of(variables, sign.name));
        const auto parts = words_of(sign.parts);
        const auto is_in_value = [&](auto part) { return value.find(part) != std::string::npos; };
        if (parts.empty() ? !value.empty() : std::any_of(parts.begin(), parts.end(), is_in_value))
            return sign.name;
    }
    for (std::string_view option : options) {
        option.remove_prefix(std::min(option.find_first_not_of('-'), option.size()));
        if (option == "rf" || std::any_of(std::begin(order_options), std::end(order_options),
                                          [&](auto start) { return starts_with(option, start); }))
            return "an option of its launcher";
    }
    return is_dealt_in_turns(nodes) ? "" : "its ranks' hosts";
}

} // namespace radixrank
