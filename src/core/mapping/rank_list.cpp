#include "core/mapping/rank_list.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <climits>

namespace radixrank {
namespace {

const char *const rank_list_cure = "Write ranks as in 0,5 or 960-1023, or every 64th as 0-1023:64.";

// Blanks separate items, unless they only pad the signs of a range.
std::string with_ranges_closed_up(std::string_view text) {
    std::string result = join(words_of(text), " ");
    for (const std::string sign : {"-", ":"})
        result = replaced(replaced(result, " " + sign, sign), sign + " ", sign);
    return result;
}

RankList::Range parse_rank_range(std::string_view item) {
    const auto number = [&](std::string_view digits) {
        const auto value = parse_unsigned(digits, INT_MAX);
        if (!value)
            throw Error(all_digits(digits) ? "no job has " + printable(digits) + " ranks."
                                           : quote(item) + " is not a rank or a range of ranks.",
                        rank_list_cure);
        return static_cast<int>(*value);
    };
    const auto dash = item.find('-');
    if (dash == std::string_view::npos)
        return {.first = number(item), .last = number(item), .stride = 1};
    const auto rest = item.substr(dash + 1);
    const auto colon = rest.find(':');
    const int first = number(item.substr(0, dash));
    const int end = number(rest.substr(0, colon));
    const int stride = colon == std::string_view::npos ? 1 : number(rest.substr(colon + 1));
    if (end < first)
        throw Error("the range " + quote(item) + " runs backwards.", "Put the lower rank first.");
    if (stride == 0)
        throw Error("the range " + quote(item) + " has a stride of 0.", rank_list_cure);
    return {.first = first, .last = end - (end - first) % stride, .stride = stride};
}

} // namespace

RankList RankList::parse(std::string_view text) {
    RankList list;
    for (const std::string &item : list_items(with_ranges_closed_up(text), ","))
        for (const auto word : words_of(item))
            list.ranges.push_back(parse_rank_range(word));
    if (list.ranges.empty())
        throw Error("the list has no ranks.", rank_list_cure);
    return list;
}

std::vector<int> RankList::within(int ranks) const {
    std::vector<char> listed(ranks);
    for (const Range &range : ranges) {
        if (range.last >= ranks)
            throw Error("there is no rank " + std::to_string(range.last) + " in a job of " +
                            counted(ranks, "rank") + ".",
                        "List ranks from 0 to " + std::to_string(ranks - 1) + ".");
        for (std::int64_t rank = range.first; rank <= range.last; rank += range.stride)
            listed[rank] = 1;
    }
    std::vector<int> result;
    for (int rank = 0; rank < ranks; rank++)
        if (listed[rank])
            result.push_back(rank);
    return result;
}

} // namespace radixrank
