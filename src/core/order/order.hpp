// A permutation of the levels, fastest-changing first.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

class Order {
public:
    // Throws unless `levels` holds each of 0 .. size - 1 once.
    explicit Order(std::vector<int> levels, std::vector<int> joined = {});

    static Order packed(int depth);
    static Order spread(int depth);

    const std::vector<int> &levels() const { return levels_; }

    // The levels that count as part of the next one inside them, as unnamed ones do in an order by
    // names. That matters only where a level is uneven.
    const std::vector<int> &joined() const { return joined_; }

    // "1-0-2"
    std::string text() const;

    bool operator==(const Order &other) const { return levels_ == other.levels_; }

private:
    std::vector<int> levels_;
    std::vector<int> joined_;
};

} // namespace radixrank
