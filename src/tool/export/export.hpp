// A map in the words of a launcher, so that it needs no preload.
#pragma once

#include "core/matrix/traffic.hpp"
#include "core/order/map.hpp"
#include "tool/machine/cluster.hpp"

namespace radixrank {

struct ExportRequest {
    Map map;
    std::vector<SlotCores> slot_cores; // of every node; slot s is entry s % size on node s / size
    std::vector<std::string> hosts;    // by node; empty if they are not known
    bool bind = true;                  // false to place ranks on nodes only
    int cores_of_node = 0;             // with those that no rank has
    std::optional<NodeTopology> machine = {}; // these two are for placing ranks on GPUs
    Traffic gpu_traffic = {};
};

struct Export {
    std::string text;
    std::string advice; // for standard error; may be empty
};

struct ExportFormat {
    const char *name;
    const char *use; // how to hand the result to the launcher
    Export (*write)(const ExportRequest &);
};

const std::vector<ExportFormat> &export_formats();

// Throws if there is none of that name.
const ExportFormat &export_format(std::string_view name);

} // namespace radixrank
