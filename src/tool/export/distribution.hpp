// Slurm's --distribution, which reaches a few of the orders.
#pragma once

#include "core/order/level.hpp"
#include "core/order/order.hpp"

namespace radixrank {

// The value that gives `order` on a regular hierarchy; empty if none does. Without names, the
// first two levels are taken for nodes and sockets.
std::string slurm_distribution(const std::vector<Level> &levels, const Order &order);

} // namespace radixrank
