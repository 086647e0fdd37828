// A fast generator whose draws are the same on every machine (SplitMix64).
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace radixrank {

// Spreads every bit of `value` over the result.
constexpr std::uint64_t scrambled(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

class Random {
public:
    explicit Random(std::uint64_t seed) : state_(scrambled(seed)) {}

    std::uint64_t bits() { return scrambled(state_ += 0x9e3779b97f4a7c15); }

    // From 0 to limit - 1.
    int below(int limit) { return scaled(static_cast<std::uint32_t>(bits()), limit); }
    double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

    template <class Item>
    void shuffle(std::vector<Item> &items) {
        for (int i = static_cast<int>(items.size()) - 1; i > 0; i--)
            std::swap(items[i], items[below(i + 1)]);
    }

    static int scaled(std::uint32_t bits, int limit) {
        return static_cast<int>(std::uint64_t{bits} * static_cast<std::uint32_t>(limit) >> 32);
    }

private:
    std::uint64_t state_;
};

} // namespace radixrank
