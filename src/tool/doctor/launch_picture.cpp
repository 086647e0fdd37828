#include "tool/doctor/launch_picture.hpp"

#include "tool/draw/table.hpp"

namespace radixrank {
namespace {

constexpr int most_kinds_of_node = 4;
constexpr int most_listed_ranks = 16;

char letter_of(int local_rank) { return static_cast<char>('a' + local_rank % 26); }

char character_of(const LocatedCore &core, const InspectedNode &node) {
    char character = '.';
    for (int rank = 0; rank < count_of(node.ranks); rank++)
        if (node.ranks[rank].cpus.intersects(core.threads))
            character = character == '.' ? letter_of(rank) : '*';
    return character;
}

std::string gpu_names(const std::vector<Gpu> &gpus) {
    return join(gpus, ",", [](const Gpu &gpu) { return printable(gpu.name); });
}

std::string devices_beside(const CpuSet &cpus, const InspectedNode &node) {
    std::vector<Gpu> gpus;
    std::copy_if(node.gpus.begin(), node.gpus.end(), std::back_inserter(gpus),
                 [&](const Gpu &gpu) { return gpu.near.intersects(cpus); });
    Words devices = gpus.empty() ? Words() : Words{"GPU " + gpu_names(gpus)};
    for (const NetworkCard &card : node.network_cards)
        if (card.is_fabric && card.near.intersects(cpus))
            devices.push_back(printable(card.names.front()));
    return devices.empty() ? "-" : join(devices, " ");
}

std::string domains_table(const InspectedNode &node) {
    struct Domain {
        CpuSet cpus;
        std::string cores;
    };
    std::map<std::pair<int, int>, Domain> domains;
    for (const LocatedCore &core : node.cores) {
        Domain &domain = domains[{core.location.part("socket"), core.location.part("numa")}];
        domain.cpus |= core.threads;
        domain.cores += character_of(core, node);
    }
    const auto number = [](int index) { return index < 0 ? "-" : std::to_string(index); };
    std::vector<Row> rows = {{"socket", "NUMA", "cores", "devices"}};
    for (const auto &[place, domain] : domains)
        rows.push_back({number(place.first), number(place.second), "[" + domain.cores + "]",
                        devices_beside(domain.cpus, node)});
    return aligned(rows);
}

// "7 bound" if each thread has its own part of the rank's CPUs.
std::string threads_text(const InspectedRank &rank) {
    const bool floats = contains(rank.threads, rank.cpus);
    return std::to_string(rank.threads.size()) + (rank.threads.size() == 1 ? ""
                                                  : floats                 ? " free"
                                                                           : " bound");
}

std::string ranks_table(const InspectedNode &node, bool with_numbers) {
    std::vector<Row> rows = {{"mark", "rank", "CPUs", "threads", "GPUs"}};
    const int shown = std::min(count_of(node.ranks), most_listed_ranks);
    for (int local = 0; local < shown; local++) {
        const InspectedRank &rank = node.ranks[local];
        rows.push_back({std::string(1, letter_of(local)),
                        with_numbers ? std::to_string(rank.rank) : "", printable(rank.cpus.text()),
                        threads_text(rank), rank.gpus.empty() ? "-" : gpu_names(rank.gpus)});
    }
    return aligned(rows) + (shown < count_of(node.ranks)
                                ? "and " + counted(count_of(node.ranks) - shown, "more rank") + "\n"
                                : "");
}

} // namespace

std::string launch_picture(const std::vector<InspectedNode> &nodes) {
    Words looks;
    for (const InspectedNode &node : nodes)
        looks.push_back(domains_table(node) + ranks_table(node, false));
    std::string text;
    Words drawn;
    int left = count_of(nodes);
    for (std::size_t node = 0; node < nodes.size() && count_of(drawn) < most_kinds_of_node;
         node++) {
        if (contains(drawn, looks[node]))
            continue;
        drawn.push_back(looks[node]);
        const auto alike = static_cast<int>(std::count(looks.begin(), looks.end(), looks[node]));
        left -= alike;
        text += printable(nodes[node].host) +
                (alike > 1 ? ", and " + counted(alike - 1, "node") + " like it" : "") + "\n" +
                domains_table(nodes[node]) + ranks_table(nodes[node], true);
    }
    return text + (left > 0 ? "Not drawn: " + counted(left, "node") + ".\n" : "") +
           "A core shows its rank's mark, a * for several ranks, or a dot for none.";
}

} // namespace radixrank
