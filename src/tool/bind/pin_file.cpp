#include "tool/bind/pin_file.hpp"

#include "core/base/file.hpp"
#include "core/order/map_file.hpp"

#include <array>

#include <unistd.h>

namespace radixrank {
namespace {

const char *const way_to_nodes =
    "Start it with `radixrank run --via launcher`, which has the launcher follow the map.";

// Nothing if no line names a host. Every rank reads the file, so only its own line's CPUs are
// parsed.
std::optional<PinnedNode> line_with(int rank, const std::string &text, const std::string &path) {
    const auto host_in = [](std::string_view line) {
        const bool has_ranks = !trim(take(line, "#")).empty();
        return has_ranks && starts_with(trim(line), "on ") &&
               lower(line).find("cpus") != std::string::npos;
    };
    const auto lines = split(text, "\n");
    if (std::none_of(lines.begin(), lines.end(), host_in))
        return std::nullopt;
    std::optional<PinnedNode> found;
    each_line(text, path, [&](std::string_view line, int) {
        PinnedNode node{.host = ""};
        const char *const cure = "Write each line as in: 0,2 # on node0, CPUs 0-1 2-3";
        for (const std::string &item : list_items(take(line, "#"), ",")) {
            const auto number = parse_unsigned(item, most_slots);
            if (!number)
                throw Error(quote(item) + " is not a rank.", cure);
            node.ranks.push_back(static_cast<int>(*number));
        }
        if (!contains(node.ranks, rank))
            return;
        const auto place = words_of(take(line, ","));
        const auto lists = words_of(line);
        if (found || place.size() != 2 || lists.size() != node.ranks.size() + 1 ||
            lower(lists[0]) != "cpus")
            throw Error(found ? "rank " + std::to_string(rank) + " is on two lines."
                              : "the line lacks its host, or a list of CPUs for each rank.",
                        cure);
        node.host = place[1];
        for (auto list = lists.begin() + 1; list != lists.end(); ++list)
            node.cpus.push_back(CpuSet::parse(*list));
        found = node;
    });
    if (!found)
        throw Error(quote(path) + " has no line with rank " + std::to_string(rank) + ".",
                    "List each rank once.");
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
        text += join(node.ranks, ",") + " # on " + node.host + ", CPUs " +
                join(node.cpus, " ", [](const CpuSet &cpus) { return cpus.text(); }) + "\n";
    return text;
}

std::string this_host_name() {
    std::array<char, 256> name = {};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

} // namespace radixrank
