// A permutation of the levels, fastest-changing first.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

class Order {
public:
    // Throws unless `levels` holds each of 0 .. size - 1 once.
    explicit Order(std::vector<int> levels);

    static Order packed(int depth);
    static Order spread(int depth);

    const std::vector<int> &levels() const { return levels_; }

    // "1-0-2"
    std::string text() const;

    bool operator==(const Order &other) const { return levels_ == other.levels_; }

private:
    std::vector<int> levels_;
};

} // namespace radixrank
