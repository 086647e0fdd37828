// METIS is loaded into a link-map namespace of its own, with its own libc. An application's copy
// may have the same name and other integer widths, and METIS reseeds libc's rand().
#include "core/mapping/metis.hpp"

#include "core/base/error.hpp"

#include <metis.h>

#include <climits>
#include <mutex>

#include <dlfcn.h>

namespace radixrank {
namespace {

using Partitioner = decltype(&METIS_PartGraphKway);

Partitioner find(MetisMethod method) {
    static void *const library = [] {
        // The first library's symbols come before libc's: see metis_signals.c. It also brings libm,
        // which some builds of METIS leave to the program to link. Our run path leads to it.
        Lmid_t space = LM_ID_NEWLM;
        void *handle = dlmopen(space, "libradixrank-metis.so", RTLD_NOW | RTLD_LOCAL);
        if (handle && dlinfo(handle, RTLD_DI_LMID, &space) == 0)
            handle = dlmopen(space, METIS_LIBRARY, RTLD_NOW | RTLD_LOCAL);
        if (!handle)
            say(std::string("warning: cannot load METIS, so maps will be poorer: ") + dlerror() +
                "\nKeep libradixrank-metis.so beside libradixrank.so, and " METIS_LIBRARY
                " where every node finds it.");
        return handle;
    }();
    const char *name =
        method == MetisMethod::k_way ? "METIS_PartGraphKway" : "METIS_PartGraphRecursive";
    return library ? reinterpret_cast<Partitioner>(dlsym(library, name)) : nullptr;
}

} // namespace

std::optional<Labels> metis_parts(const Graph &graph, const Parts &parts, MetisMethod method,
                                  Random &random) {
    // Its weights are integers, whose sum must fit in 32 bits.
    constexpr double most_weight = INT_MAX / 8;
    const Partitioner partition = find(method);
    if (!partition || static_cast<double>(graph.edge_ends()) > most_weight)
        return std::nullopt;
    const double scale = most_weight / graph.weight();
    std::vector<idx_t> starts = {0};
    std::vector<idx_t> neighbours;
    std::vector<idx_t> weights;
    neighbours.reserve(graph.edge_ends());
    weights.reserve(graph.edge_ends());
    for (int vertex = 0; vertex < graph.size(); vertex++) {
        for (const auto &edge : graph.edges(vertex)) {
            neighbours.push_back(edge.to);
            weights.push_back(1 + static_cast<idx_t>(edge.weight * scale));
        }
        starts.push_back(static_cast<idx_t>(neighbours.size()));
    }
    std::vector<real_t> shares;
    for (const int size : parts.sizes)
        shares.push_back(static_cast<real_t>(static_cast<double>(size) / graph.size()));
    const bool even = std::equal(shares.begin() + 1, shares.end(), shares.begin());

    std::vector<idx_t> options(METIS_NOPTIONS, -1);
    options[METIS_OPTION_SEED] = random.below(INT_MAX);
    options[METIS_OPTION_UFACTOR] = method == MetisMethod::k_way ? 20 : 1;
    idx_t vertices = graph.size();
    idx_t constraints = 1;
    idx_t count = parts.count();
    idx_t cut = 0;
    std::vector<idx_t> labels(graph.size());
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    if (partition(&vertices, &constraints, starts.data(), neighbours.data(), nullptr, nullptr,
                  weights.data(), &count, even ? nullptr : shares.data(), nullptr, options.data(),
                  &cut, labels.data()) != METIS_OK)
        return std::nullopt;
    return Labels(labels.begin(), labels.end());
}

} // namespace radixrank
