#include "tool/export/distribution.hpp"

#include "core/base/text.hpp"

#include <functional>

namespace radixrank {
namespace {

int socket_level(const std::vector<Level> &levels) {
    for (int level = 0; level < count_of(levels); level++)
        if (contains(levels[level].aliases, "socket"))
            return level;
    const int next = node_level(levels) + 1;
    return next + 1 < count_of(levels) && levels[next].name.empty() ? next : -1;
}

bool is_packed(const std::vector<int> &levels) {
    return std::is_sorted(levels.begin(), levels.end(), std::greater<>());
}

} // namespace

std::string slurm_distribution(const std::vector<Level> &levels, const Order &order) {
    const int node = node_level(levels);
    std::vector<int> outer;
    std::vector<int> inner;
    int plane = 1;           // consecutive ranks on one node
    bool comes_back = false; // a node gets further ranks after the others have had theirs
    for (const int level : order.levels()) {
        if (levels[level].count == 1)
            continue;
        if (level <= node && comes_back)
            return "";
        (level <= node ? outer : inner).push_back(level);
        if (level > node && outer.empty())
            plane *= levels[level].count;
        comes_back = level > node && !outer.empty();
    }
    if (!is_packed(outer))
        return "";
    const std::string nodes = comes_back ? "cyclic" : "block";
    if (comes_back && plane > 1) // plane= takes no second part
        return is_packed(inner) ? "plane=" + std::to_string(plane) : "";
    if (is_packed(inner))
        return nodes + ":block";
    const bool sockets_first = inner.front() == socket_level(levels);
    inner.erase(inner.begin());
    return sockets_first && is_packed(inner) ? nodes + ":cyclic" : "";
}

} // namespace radixrank
