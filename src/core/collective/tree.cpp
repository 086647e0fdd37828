#include "core/collective/tree.hpp"

#include "core/base/text.hpp"

namespace radixrank {
namespace {

// Among `count` positions, of which 0 is the top. A width of 0 asks for a binomial tree.
Tree::Links links_among(int position, int count, int width) {
    Tree::Links links;
    if (position > 0)
        links.parent = width > 0 ? (position - 1) / width : position & (position - 1);
    for (int i = 1; i <= width && position * width + i < count; i++)
        links.children[links.child_count++] = position * width + i;
    for (int step = 1; width == 0 && (position & step) == 0 && position + step < count; step *= 2)
        links.children[links.child_count++] = position + step;
    if (width == 0)
        std::reverse(links.children.begin(), links.children.begin() + links.child_count);
    return links;
}

} // namespace

Tree::Tree(const Layout &layout, int slot) : slot_(slot) {
    int first = 0;
    int end = layout.size();
    for (int level = 0; level < layout.depth(); level++) {
        const auto &digits = layout.digits(level);
        auto &starts = siblings_.emplace_back();
        for (int other = first; other < end; other++)
            if (other == first || digits[other] != digits[other - 1])
                starts.push_back(other);
        starts.push_back(end);
        first = starts[digits[slot]];
        end = starts[digits[slot] + 1];

        const int most_siblings = layout.levels()[level].count;
        widest_pipelined_ += std::min(most_siblings - 1, 2);
        for (std::int64_t reach = 1; reach < most_siblings; reach *= 2)
            widest_binomial_++;
    }
}

Tree::Links Tree::links(int root, int segments) const {
    Links links;
    for (int level = 0; level < count_of(siblings_); level++) {
        const auto &starts = siblings_[level];
        const int count = count_of(starts) - 1;
        const auto member_of = [&](int slot) {
            return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), slot) -
                                    starts.begin()) -
                   1;
        };
        const bool holds_root = root >= starts.front() && root < starts.back();
        const int top = holds_root ? member_of(root) : 0;
        const auto leader = [&](int position) {
            return holds_root && position == 0 ? root : starts[(top + position) % count];
        };
        const int position = (member_of(slot_) - top + count) % count;
        if (leader(position) != slot_)
            continue;
        // A chain uses each link once, and pays for its length only while it fills.
        const int width = segments < fewest_to_pipeline ? 0 : segments >= count ? 1 : 2;
        const Links among = links_among(position, count, width);
        if (among.parent >= 0)
            links.parent = leader(among.parent);
        for (int child = 0; child < among.child_count; child++)
            links.children[links.child_count++] = leader(among.children[child]);
    }
    return links;
}

} // namespace radixrank
