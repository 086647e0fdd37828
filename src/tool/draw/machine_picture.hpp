// A picture of a machine with the rank in each slot, coloured by group.
#pragma once

#include "core/order/placement.hpp"

namespace radixrank {

struct MachinePicture {
    std::string title;
    Placement placement;
    int group_size = 1;
    int shown = 0;                       // how many slots to draw
    std::vector<std::string> hosts = {}; // by slot; may be empty
    std::vector<std::string> cores = {}; // likewise

    // Without colour, a letter after each rank marks its group.
    std::string terminal(bool colour) const;
    std::string svg() const;
};

} // namespace radixrank
