#include "core/timeline/channel.hpp"

#include <algorithm>
#include <cmath>

namespace radixrank {

double ChannelEnd::stride() const {
    return std::exp2(std::ceil(std::log2(stretches.front().calls)));
}

void ChannelEnd::double_stride() {
    for (std::size_t i = 0; i < stretches.size(); i++) {
        Stretch &joined = stretches[i / 2];
        if (i % 2 == 0) {
            joined = stretches[i];
        } else {
            joined.calls += stretches[i].calls;
            joined.bytes += stretches[i].bytes;
        }
    }
    stretches.resize((stretches.size() + 1) / 2);
}

std::size_t stretches_in(const std::vector<ChannelEnd> &ends) {
    std::size_t count = 0;
    for (const ChannelEnd &end : ends)
        count += end.stretches.size();
    return count;
}

void coarsen(std::vector<ChannelEnd> &ends, std::size_t most) {
    for (std::size_t each = most_stretches / 2; each > 0 && stretches_in(ends) > most; each /= 2)
        for (ChannelEnd &end : ends)
            while (end.stretches.size() > each)
                end.double_stride();
}

void ChannelCounter::begin_stretch(std::uint64_t bytes, Moment start, bool is_root) {
    if (!end_.stretches.empty())
        end_.stretches.back().bytes = static_cast<double>(bytes_);
    if (end_.stretches.size() == most_stretches) {
        end_.double_stride();
        stride_ *= 2;
    }
    end_.stretches.push_back(
        {.calls = static_cast<double>(stride_), .is_root = is_root, .start = start});
    calls_left_ = stride_ - 1;
    bytes_ = bytes;
}

void ChannelCounter::note_finish(Moment start, Moment finish) {
    const auto begun =
        std::find_if(end_.stretches.rbegin(), end_.stretches.rend(),
                     [&](const Stretch &stretch) { return stretch.start.order == start.order; });
    if (begun != end_.stretches.rend())
        begun->finish = finish;
}

ChannelEnd ChannelCounter::counts() const {
    ChannelEnd end = end_;
    if (!end.stretches.empty()) {
        end.stretches.back().calls -= static_cast<double>(calls_left_);
        end.stretches.back().bytes = static_cast<double>(bytes_);
    }
    return end;
}

} // namespace radixrank
