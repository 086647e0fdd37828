#include "tool/doctor/placement_checks.hpp"

#include "core/topology/core_use.hpp"

#include <set>

namespace radixrank {
namespace {

// "rank 3" or "ranks 0-3,8", and so for CPUs.
std::string listed(const std::string &noun, const CpuSet &numbers) {
    return noun + (numbers.size() == 1 ? " " : "s ") + printable(numbers.text());
}

bool is_near(const CpuSet &beside_device, const CpuSet &cpus) {
    return beside_device.empty() || beside_device.intersects(cpus);
}

bool is_near_any(const std::vector<Gpu> &gpus, const CpuSet &cpus) {
    return std::any_of(gpus.begin(), gpus.end(),
                       [&](const Gpu &gpu) { return is_near(gpu.near, cpus); });
}

// Each check gives a cause and a cure, or nothing.
class NodeChecks {
public:
    NodeChecks(const InspectedNode &node, bool uses_network)
        : node_(node), use_(node), uses_network_(uses_network) {
        for (const InspectedRank &rank : node.ranks)
            sockets_by_rank_[rank.rank] = sockets_of(rank.cpus);
    }

    std::string unbound_ranks() const {
        const CpuSet ranks = use_.unbound_ranks();
        if (ranks.empty())
            return "";
        return listed("rank", ranks) + (ranks.size() == 1 ? " is" : " are") +
               " unbound, and may move among all " + counted(count_of(node_.cores), "core") +
               ".\nBind them with the launcher, or put `radixrank bind --` in front of the "
               "program.";
    }

    std::string shared_cores() const {
        const auto all_shared = use_.shared_cpus();
        if (all_shared.empty())
            return "";
        const CpuSet &shared = all_shared.front();
        const CpuSet ranks = use_.ranks_within(shared);
        const int threads = use_.threads_within(shared);
        return (threads > ranks.size() ? counted(threads, "OpenMP thread") + " of " : "") +
               listed("rank", ranks) + " share " + counted(use_.cores_in(shared), "core") + " (" +
               listed("CPU", shared) +
               ").\nGive them more cores, as `radixrank bind` does, or start fewer ranks or "
               "threads.";
    }

    std::string crowded_numa() const {
        const CpuSet ranks = use_.crowded_ranks();
        if (ranks.empty())
            return "";
        return listed("rank", ranks) +
               " crowd a NUMA domain while another has room.\nSpread them with `radixrank bind "
               "--`, so that they use all of the node's memories.";
    }

    std::string ranks_across_numa() const {
        const CpuSet ranks = use_.ranks_where([&](const InspectedRank &rank) {
            std::set<int> domains;
            for (const LocatedCore &core : node_.cores)
                if (const int domain = core.location.part("numa");
                    domain >= 0 && core.threads.intersects(rank.cpus))
                    domains.insert(domain);
            return domains.size() > 1 && !use_.is_unbound(rank);
        });
        if (ranks.empty())
            return "";
        return listed("rank", ranks) + (ranks.size() == 1 ? " lies" : " lie") +
               " across NUMA domains, so some memory is far from some threads.\nUse a multiple of "
               "as many ranks as the node has domains, and bind each inside one.";
    }

    std::string far_gpus() const {
        const CpuSet ranks = use_.ranks_where(
            [&](const InspectedRank &rank) { return could_be_nearer_to_gpu(rank); });
        if (ranks.empty())
            return "";
        return listed("rank", ranks) + (ranks.size() == 1 ? " has" : " have") +
               " a far GPU, where a near one is possible.\nLet `radixrank bind` or RADIXRANK_GPU=1 "
               "choose.";
    }

    std::string idle_gpus() const {
        std::set<std::string> seen;
        for (const InspectedRank &rank : node_.ranks)
            for (const Gpu &gpu : rank.gpus)
                seen.insert(gpu.name);
        Words idle;
        for (const Gpu &gpu : node_.gpus)
            if (seen.erase(gpu.name) == 0)
                idle.push_back(gpu.name);
        // What is left are MIG instances, whose cards are not known.
        if (idle.empty() || !seen.empty() || idle.size() == node_.gpus.size())
            return "";
        return (idle.size() == 1 ? "GPU " + idle.front() + " is"
                                 : "GPUs " + join(idle, ", ") + " are") +
               " idle: no rank may use " + (idle.size() == 1 ? "it" : "them") +
               ".\nStart a rank for each under `radixrank bind`, or ask the scheduler for fewer.";
    }

    std::string far_network_cards() const {
        for (const InspectedRank &rank : node_.ranks)
            if (const std::string text = far_named_card(rank); !text.empty())
                return text;
        if (!uses_network_)
            return "";
        std::string text;
        for (const NetworkCard &card : node_.network_cards) {
            const CpuSet socket = sockets_of(card.near);
            if (card.is_fabric && socket.intersects(use_.used_cpus()))
                return "";
            if (card.is_fabric && use_.idle_cores_in(socket) >= use_.cores_in(use_.used_cpus()) &&
                !socket.empty())
                text =
                    "the network card " + printable(card.names.front()) +
                    " is far from every rank, while its own socket is idle.\nBind the ranks to " +
                    listed("CPU", socket) + ".";
        }
        return text;
    }

private:
    CpuSet sockets_of(const CpuSet &cpus) const {
        std::set<int> sockets;
        for (const LocatedCore &core : node_.cores)
            if (core.threads.intersects(cpus))
                sockets.insert(core.location.part("socket"));
        CpuSet all;
        for (const LocatedCore &core : node_.cores)
            if (sockets.count(core.location.part("socket")) != 0)
                all |= core.threads;
        return all;
    }

    // By moving to idle cores, by taking an idle GPU, or by trading with a rank that loses nothing.
    bool could_be_nearer_to_gpu(const InspectedRank &rank) const {
        if (rank.gpus.empty() || is_near_any(rank.gpus, rank.cpus))
            return false;
        if (use_.idle_cores_in(rank.gpus.front().near) >= use_.cores_in(rank.cpus))
            return true;
        const auto users_of = [&](const Gpu &gpu) {
            return use_.ranks_where([&](const InspectedRank &other) {
                return std::any_of(other.gpus.begin(), other.gpus.end(),
                                   [&](const Gpu &own) { return own.name == gpu.name; });
            });
        };
        for (const Gpu &gpu : node_.gpus)
            if (is_near(gpu.near, rank.cpus) &&
                users_of(gpu).size() < users_of(rank.gpus.front()).size())
                return true;
        return std::any_of(node_.ranks.begin(), node_.ranks.end(), [&](const InspectedRank &other) {
            return !other.gpus.empty() &&
                   gpu_distance(other.gpus, rank) + gpu_distance(rank.gpus, other) <
                       gpu_distance(rank.gpus, rank) + gpu_distance(other.gpus, other);
        });
    }

    // 0 beside the cores, 1 on their socket, and else 2.
    int gpu_distance(const std::vector<Gpu> &gpus, const InspectedRank &rank) const {
        return is_near_any(gpus, rank.cpus)                        ? 0
               : is_near_any(gpus, sockets_by_rank_.at(rank.rank)) ? 1
                                                                   : 2;
    }

    std::string far_named_card(const InspectedRank &rank) const {
        const NetworkCard *far = nullptr;
        for (const NetworkCard &card : node_.network_cards) {
            if (std::find_first_of(card.names.begin(), card.names.end(), rank.network_cards.begin(),
                                   rank.network_cards.end()) == card.names.end())
                continue;
            if (is_near(card.near, rank.cpus))
                return "";
            far = &card;
        }
        for (const NetworkCard &card : node_.network_cards)
            if (far && card.model == far->model && card.near.intersects(rank.cpus))
                return "rank " + std::to_string(rank.rank) +
                       " is told to use the far network card " + printable(far->names.front()) +
                       ", though " + printable(card.names.front()) +
                       " is beside it.\nLet MPI choose: unset UCX_NET_DEVICES or its like, or name "
                       "all cards.";
        return "";
    }

    const InspectedNode &node_;
    CoreUse use_;
    bool uses_network_;
    std::map<int, CpuSet> sockets_by_rank_;
};

} // namespace

std::vector<Finding> placement_warnings(const std::vector<InspectedNode> &nodes) {
    using Check = std::string (NodeChecks::*)() const;
    const std::pair<const char *, Check> checks[] = {{"binding", &NodeChecks::unbound_ranks},
                                                     {"cores", &NodeChecks::shared_cores},
                                                     {"numa", &NodeChecks::ranks_across_numa},
                                                     {"numa", &NodeChecks::crowded_numa},
                                                     {"gpu", &NodeChecks::far_gpus},
                                                     {"gpu", &NodeChecks::idle_gpus},
                                                     {"network", &NodeChecks::far_network_cards}};
    std::vector<Finding> findings;
    for (const auto &[subject, check] : checks) {
        Words hosts;
        std::string first;
        for (const InspectedNode &node : nodes) {
            if (const std::string text = (NodeChecks(node, nodes.size() > 1).*check)();
                !text.empty()) {
                first = hosts.empty() ? text : first;
                hosts.push_back(printable(node.host));
            }
        }
        if (!hosts.empty())
            findings.push_back(
                {.subject = subject,
                 .status = Finding::Status::warning,
                 .text = "on " + hosts.front() +
                         (hosts.size() > 1 ? " (and likewise on " +
                                                 counted(count_of(hosts) - 1, "other node") + ")"
                                           : "") +
                         ", " + first});
    }
    return findings;
}

} // namespace radixrank
