// What it costs to send across each level, for a rank that does so while all the others do.
#pragma once

#include "core/mapping/graph.hpp"

namespace radixrank {

struct LevelCosts {
    static constexpr int version = 1;

    static LevelCosts usual(const std::vector<Level> &levels);

    // "100,50,10,1": a byte's cost at each level, outermost first. Messages cost nothing.
    static LevelCosts parse(std::string_view text, const std::vector<Level> &levels);

    // A file of `radixrank bench --costs`. Levels that it lacks keep their usual costs.
    static LevelCosts read(const std::string &path, const std::vector<Level> &levels);
    std::string json(const std::vector<Level> &levels) const;

    // How many bytes cost as much as one message, where bytes cost most.
    double message_bytes() const;

    // Nanoseconds, by level.
    Distances per_byte;
    Distances per_message;
};

} // namespace radixrank
