#include "tool/bind/pin_file.hpp"

#include "core/base/file.hpp"
#include "core/order/map_file.hpp"

#include <array>

#include <unistd.h>

namespace radixrank {
namespace {

constexpr std::string_view before_host = " # on ";
constexpr std::string_view before_cpus = ", CPUs ";

const char *const way_to_nodes =
    "Start it with `radixrank run --via launcher`, which has the launcher follow the map.";

// Every rank reads the file, so only its own line is taken apart.
std::optional<PinnedNode> line_with(int rank, const std::string &text, const std::string &path) {
    const std::string wanted = "," + std::to_string(rank) + ",";
    std::optional<PinnedNode> found;
    each_line(text, path, [&](std::string_view line, int) {
        const auto host = line.find(before_host);
        const auto cpus = line.find(before_cpus, host);
        if (found || cpus == std::string::npos ||
            ("," + std::string(line.substr(0, host)) + ",").find(wanted) == std::string::npos)
            return;
        const auto name = line.substr(0, cpus).substr(host + before_host.size());
        PinnedNode node{.host = std::string(name)};
        for (const auto number : split(line.substr(0, host), ","))
            node.ranks.push_back(static_cast<int>(parse_unsigned(number, most_slots).value_or(0)));
        for (const auto list : words_of(line.substr(cpus + before_cpus.size())))
            node.cpus.push_back(CpuSet::parse(list));
        if (node.cpus.size() != node.ranks.size())
            throw Error("the line has " + counted(count_of(node.ranks), "rank") +
                            ", and CPUs for " + std::to_string(node.cpus.size()) + ".",
                        "Give each rank one list, such as 0-3,8, with blanks between them.");
        found = node;
    });
    return found;
}

PinnedNode node_in_plain_map(int rank, const std::string &text, const std::string &path,
                             const LaunchedRank &own) {
    if (own.ranks == 0 || own.local_ranks == 0 || own.ranks % own.local_ranks != 0)
        throw Error("a map without CPUs needs nodes that have the same number of ranks, and a "
                    "launcher that says how many.",
                    way_to_nodes);
    const Map map = parse_map(text, path, own.ranks);
    const auto first = map.ranks_by_slot().begin() +
                       map.slots_by_rank().at(rank) / own.local_ranks * own.local_ranks;
    PinnedNode node{.host = "", .ranks = {first, first + own.local_ranks}};
    // A launcher numbers a node's processes in the order of their ranks.
    if (std::count_if(first, first + own.local_ranks, [&](int other) { return other < rank; }) !=
        own.local_rank)
        throw Error("the launcher has not put rank " + std::to_string(rank) +
                        " with the ranks that the map gives its node.",
                    way_to_nodes);
    return node;
}

} // namespace

PinnedNode PinnedNode::read(const std::string &path, const LaunchedRank &own) {
    if (!own.rank || (own.ranks > 0 && *own.rank >= own.ranks))
        throw Error("--map: the launcher does not say which of the job's ranks this is.",
                    "Start it with mpiexec, mpirun, srun or flux run.");
    const std::string text = read_text_file(path, 256 * mebibyte);
    const auto node = line_with(*own.rank, text, path);
    if (!node)
        return node_in_plain_map(*own.rank, text, path, own);
    if (node->host != this_host_name())
        throw Error(
            "the launcher has put rank " + std::to_string(*own.rank) + " on " +
                quote(this_host_name()) + ", and the map wants it on " + quote(node->host) + ".",
            "Use the preload, which works wherever the launcher puts the ranks.", Fault::system);
    return *node;
}

int PinnedNode::slot_of(int rank) const {
    return static_cast<int>(std::find(ranks.begin(), ranks.end(), rank) - ranks.begin());
}

std::string pin_file_text(const std::vector<PinnedNode> &nodes) {
    std::string text;
    for (const PinnedNode &node : nodes)
        text += join(node.ranks, ",") + std::string(before_host) + node.host +
                std::string(before_cpus) +
                join(node.cpus, " ", [](const CpuSet &cpus) { return cpus.text(); }) + "\n";
    return text;
}

std::string this_host_name() {
    std::array<char, 256> name = {};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

} // namespace radixrank
