// Which network a job's switches come from: the user's, the site's, or its addresses'.
#pragma once

#include "core/config/settings.hpp"
#include "core/network/network.hpp"
#include "core/topology/detect.hpp"

namespace radixrank {

struct Job;

struct JobNetwork {
    static JobNetwork of(const Settings &settings, const Job &job);

    Detection detection;
    std::optional<Network> network = {}; // if the switches are from a file or a pattern
    Words hosts = {};                    // by node, as that network names them
    std::string why_not_sites = {};      // if the settings rule out a network of the site's
};

} // namespace radixrank
