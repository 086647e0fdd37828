// Reading and writing the small pieces of text that users type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace radixrank {

using Words = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool starts_with(std::string_view text, std::string_view prefix);
bool all_digits(std::string_view text);
bool is_alphanumeric(char c);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

// Cuts at any of `separators` and trims the pieces. Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// Takes the text before the first of `separators`, and that separator, off `text`.
std::string_view take(std::string_view &text, std::string_view separators);

// The pieces between runs of blanks.
std::vector<std::string_view> words_of(std::string_view text);

// The items of "a,b", "[a, b]" or "a b", where any of `separators` may stand for the comma.
// Throws if an item is missing between two separators.
std::vector<std::string> list_items(std::string_view text, std::string_view separators);

// Decimal digits only; nothing if there are none or the value is above `limit`.
std::optional<std::uint64_t> parse_unsigned(std::string_view text, std::uint64_t limit);

// With \x1b and the like for control characters but those `kept`, and for bytes that are not UTF-8.
std::string controls_escaped(std::string_view text, std::string_view kept = "");

// Users' text as it may stand in a message: escaped, and cut after so many bytes.
std::string printable(std::string_view text, std::size_t longest = 300);
std::string quote(std::string_view text);

// As it may stand between the tags of HTML or XML.
std::string markup_escaped(const std::string &text);

// "Did you mean X? " if a candidate is a likely typing slip away, and "" otherwise.
std::string did_you_mean(std::string_view word, const std::vector<std::string> &candidates);

// "0-1,4,6-9,...", cut short after `most_runs`.
std::string runs_text(const std::vector<int> &ascending, int most_runs);

// "1 level", "2 levels", "2 processes".
std::string counted(std::int64_t count, const std::string &noun);

template <class Items>
std::string join(const Items &items, std::string_view separator) {
    std::string text;
    bool first = true;
    for (const auto &item : items) {
        if (!first)
            text += separator;
        first = false;
        if constexpr (std::is_arithmetic_v<std::decay_t<decltype(item)>>)
            text += std::to_string(item);
        else
            text += item;
    }
    return text;
}

template <class Items, class Convert>
std::string join(const Items &items, std::string_view separator, Convert convert) {
    std::vector<decltype(convert(*std::begin(items)))> converted;
    for (const auto &item : items)
        converted.push_back(convert(item));
    return join(converted, separator);
}

template <class Items, class Item>
bool contains(const Items &items, const Item &item) {
    return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

template <class Items>
int count_of(const Items &items) {
    return static_cast<int>(items.size());
}

} // namespace radixrank
