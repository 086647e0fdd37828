// Ranks as a user lists them: `0,5`, `960-1023`, or with a stride `0-1023:64`.
#pragma once

#include <string_view>
#include <vector>

namespace radixrank {

struct RankList {
    struct Range {
        int first;
        int last; // a member, whatever the stride
        int stride;
    };

    static RankList parse(std::string_view text);

    // Ascending, and each once. Throws if a job of `ranks` lacks one.
    std::vector<int> within(int ranks) const;

    std::vector<Range> ranges;
};

} // namespace radixrank
