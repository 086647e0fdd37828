// A few numbers that tell whether two runs had much the same pattern of traffic.
#pragma once

#include "core/recording/recording.hpp"

namespace radixrank {

struct Signature {
    static constexpr std::size_t length = 64;

    static Signature of(const Recording &recording);

    // Whether more than about a tenth of the bytes have moved to other pairs or collectives, or the
    // messages are of quite another size. The amount of traffic plays no part.
    bool differs_from(const Signature &other) const;

    // The square roots of all shares of the bytes, each added with a random sign at a random place.
    // That keeps the distance between two lists of them.
    std::vector<double> sums = std::vector<double>(length);
    double message_size = 0; // the mean, with the allowance of work_of; 0 if it is not known
};

// A measure of how much a run has done: its bytes, and an allowance for each message and call.
double work_of(const Recording &recording);

} // namespace radixrank
