// What `orders`, `explain` and `select` print.
#pragma once

#include "core/order/catalogue.hpp"
#include "tool/draw/machine_picture.hpp"
#include "tool/machine/cluster.hpp"

namespace radixrank {

std::string orders_json(const Cluster &cluster, int group_size,
                        const std::vector<Listing> &listings);
std::string orders_table(const Cluster &cluster, int group_size, std::vector<Listing> listings);

std::string explanation_json(const MachinePicture &picture);
std::string explanation_text(const MachinePicture &picture, bool colour);

// `chosen` has each rank's cores.
std::string selection_json(const Layout &node, const Order &order,
                           const std::vector<SlotCores> &chosen);

} // namespace radixrank
