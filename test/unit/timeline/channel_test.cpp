#include "core/timeline/channel.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Call i has i bytes, starts at moment 2i and finishes at the next.
ChannelEnd counted_calls(int calls) {
    ChannelCounter counter({.call = ChannelEnd::sending});
    for (int call = 0; call < calls; call++) {
        if (counter.count(call))
            continue;
        counter.begin_stretch(call, {.order = 2 * call}, false);
        counter.note_finish({.order = 2 * call}, {.order = 2 * call + 1});
    }
    return counter.counts();
}

void expect_all_calls_in_equal_stretches(const ChannelEnd &end, int calls) {
    double first = 0;
    for (const Stretch &stretch : end.stretches) {
        EXPECT_EQ(stretch.calls, std::min(end.stride(), calls - first));
        EXPECT_EQ(stretch.bytes, stretch.calls * (2 * first + stretch.calls - 1) / 2);
        EXPECT_EQ(stretch.start.order, 2 * first);
        EXPECT_EQ(stretch.finish.order, 2 * first + 1);
        first += stretch.calls;
    }
    EXPECT_EQ(first, calls);
}

TEST(ChannelCounter, KeepsEveryCallAndByteInAFewStretches) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 60; trial++) {
        const int calls =
            trial < 3 ? 63 + trial : 1 + static_cast<int>(random() % (2 << trial % 17));
        std::vector<ChannelEnd> ends = {counted_calls(calls)};
        EXPECT_LE(count_of(ends[0].stretches), most_stretches);
        EXPECT_GE(count_of(ends[0].stretches), std::min(calls, most_stretches / 2));
        expect_all_calls_in_equal_stretches(ends[0], calls);
        coarsen(ends, 5);
        EXPECT_LE(stretches_in(ends), 5U);
        expect_all_calls_in_equal_stretches(ends[0], calls);
    }
}

} // namespace
} // namespace radixrank
