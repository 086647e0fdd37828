// A comparison's results, as the files that it keeps and the summary that it prints.
#pragma once

#include "tool/compare/configuration.hpp"
#include "tool/compare/experiment.hpp"

namespace radixrank {

struct Results {
    static constexpr int version = 1;

    static Results read(const std::string &path);
    std::string json() const;
    std::string csv() const;

    void add_candidate(const Configuration &configuration);
    std::string label(int candidate) const;

    std::string table() const;
    std::string verdict() const;
    std::string chart() const;

    Words command;
    Variables setup; // whatever else must be the same for a comparison to be resumed
    std::string hierarchy;
    std::vector<Configuration> configurations; // by candidate
    bool by_wall_time = true;
    bool finished = false;
    Experiment experiment;
};

const char *name_of(Phase phase);

} // namespace radixrank
