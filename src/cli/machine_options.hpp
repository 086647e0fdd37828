// The options that describe a machine, for the commands that launch nothing.
#pragma once

#include "cli/command.hpp"
#include "core/mapping/target.hpp"
#include "core/network/host_list.hpp"
#include "core/recording/recording.hpp"
#include "tool/machine/cluster.hpp"

namespace radixrank {

// --topology, --reserved and --cores-per-rank
std::vector<Option> node_options();
// Those, --hierarchy, --nodes, --network and the hosts
std::vector<Option> cluster_options();
// --routes and --threads
std::vector<Option> route_options();

CoreRequest core_request_from(const Arguments &arguments);

// Looking for this node's GPUs takes time, so `--topology here` does it only if they are wanted.
std::optional<NodeTopology> topology_from(const Arguments &arguments, bool with_gpus = false);

// Given a job's `ranks`, it has as many nodes as they need unless that is stated.
Cluster cluster_from(const Arguments &arguments, std::optional<int> ranks = {},
                     bool with_gpus = false);

// --hosts or --hostfile, one of which must be there.
HostList stated_hosts(const Arguments &arguments);

// Empty if they are not known.
Words hosts_from(const Arguments &arguments, const Cluster &cluster);

// How many slots the options describe, if that does not depend on a job.
std::optional<int> slots_stated(const Arguments &arguments);

// The cluster for a recording's ranks. Nothing if the recorded machine or --hierarchy says it all.
std::optional<Cluster> cluster_for(const Arguments &arguments, const Recording &recording,
                                   bool with_gpus = false);

// `cluster` is the result of cluster_for.
MappingTarget target_from(const Arguments &arguments, const Recording &recording,
                          const std::optional<Cluster> &cluster);

// --order, which may be any but "auto".
Map map_from(const Arguments &arguments, const Placement &launch);

// --comm-size; by default a node's slots.
int group_size_from(const Arguments &arguments, const std::vector<Level> &levels, int slots);

} // namespace radixrank
