#include "core/learn/signature.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Signature signature_of(const Traffic &traffic) {
    Recording recording;
    recording.traffic = traffic;
    return Signature::of(recording);
}

TEST(Signature, ChangesWithThePatternAndNotWithTheAmountOrWithNoise) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 100; trial++) {
        const Traffic traffic = random_traffic(20 + trial, 4, random);
        Traffic longer = traffic;
        for (Flow &flow : longer.flows) {
            flow.bytes *= 8 + static_cast<double>(random() % 5);
            flow.messages *= 10;
        }
        Traffic mixed = traffic;
        mixed.add(random_traffic(traffic.ranks, 4, random));
        EXPECT_FALSE(signature_of(traffic).differs_from(signature_of(longer)));
        EXPECT_TRUE(signature_of(traffic).differs_from(signature_of(mixed)));
    }
}

TEST(Signature, ChangesWithTheSizeOfTheMessages) {
    const auto of_size = [](double bytes) { return signature_of({2, {{0, 1, bytes, 1}}}); };
    EXPECT_FALSE(of_size(1e6).differs_from(of_size(1.5e6)));
    EXPECT_TRUE(of_size(1e6).differs_from(of_size(3e6)));
}

} // namespace
} // namespace radixrank
