#include "core/order/level_index.hpp"

#include "core/base/error.hpp"

namespace radixrank {

LevelIndex::LevelIndex(const Layout &layout) : codes_(layout.size()) {
    levels_.fill(layout.depth());
    int used = 0;
    for (int level = 0; level < layout.depth(); level++) {
        for (std::int64_t span = 1; span < layout.levels()[level].count; span *= 2) {
            if (used == 63)
                throw Error("the hierarchy " + describe(layout.levels()) + " is too uneven.",
                            "State a hierarchy of fewer levels.");
            levels_[used++] = level;
        }
        for (int slot = 0; used > 0 && slot < layout.size(); slot++)
            codes_[slot] |= static_cast<Code>(layout.digits(level)[slot]) << (64 - used);
    }
}

std::vector<LevelIndex::Code> LevelIndex::codes_of(const std::vector<int> &slots) const {
    std::vector<Code> codes(slots.size());
    for (std::size_t i = 0; i < slots.size(); i++)
        codes[i] = codes_[slots[i]];
    return codes;
}

} // namespace radixrank
