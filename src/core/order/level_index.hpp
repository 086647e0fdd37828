// Tells in constant time at which level two slots part.
#pragma once

#include "core/order/layout.hpp"

#include <array>
#include <cstdint>

namespace radixrank {

class LevelIndex {
public:
    using Code = std::uint64_t;

    explicit LevelIndex(const Layout &layout);

    // A slot's digits in one word.
    Code code(int slot) const { return codes_[slot]; }
    std::vector<Code> codes_of(const std::vector<int> &slots) const;

    // The outermost level at which two codes differ; the layout's depth if they are equal.
    int level(Code first, Code second) const {
        return levels_[__builtin_clzll((first ^ second) | 1)];
    }

private:
    std::vector<Code> codes_;
    std::array<std::uint8_t, 64> levels_{}; // by leading zeros
};

} // namespace radixrank
