#include "core/base/text.hpp"

#include "abi/control_characters.h"
#include "core/base/error.hpp"

#include <charconv>
#include <numeric>

namespace radixrank {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

// Not std::tolower: the application's locale must not change what a setting means.
std::string shift_letters(std::string_view text, char from, char to) {
    std::string result(text);
    for (char &c : result)
        if (c >= from && c <= from + ('z' - 'a'))
            c = static_cast<char>(c - from + to);
    return result;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char c : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); j++) {
            const std::size_t replace = diagonal + (c == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower(std::string_view text) { return shift_letters(text, 'A', 'a'); }

std::string upper(std::string_view text) { return shift_letters(text, 'a', 'A'); }

bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

bool all_digits(std::string_view text) {
    return !text.empty() &&
           std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

bool is_alphanumeric(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        pieces.push_back(trim(text.substr(start, end - start)));
        start = end + 1;
    }
    return pieces;
}

std::string_view take(std::string_view &text, std::string_view separators) {
    const auto piece = text.substr(0, separators.size() == 1 ? text.find(separators.front())
                                                             : text.find_first_of(separators));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    return piece;
}

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    while (!text.empty())
        if (const auto word = take(text, blanks); !word.empty())
            words.push_back(word);
    return words;
}

std::vector<std::string> list_items(std::string_view text, std::string_view separators) {
    text = trim(text);
    if (text.size() >= 2 && ((text.front() == '[' && text.back() == ']') ||
                             (text.front() == '(' && text.back() == ')')))
        text = text.substr(1, text.size() - 2);
    const bool by_blanks = text.find_first_of(separators) == std::string_view::npos;
    std::vector<std::string> items;
    for (const auto piece : split(text, by_blanks ? blanks : separators)) {
        if (!piece.empty())
            items.emplace_back(piece);
        else if (!by_blanks)
            throw Error("an item of the list is empty.", "Remove the extra separator or sign.");
    }
    return items;
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text, std::uint64_t limit) {
    std::uint64_t value = 0;
    if (!all_digits(text) ||
        std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc() ||
        value > limit)
        return std::nullopt;
    return value;
}

std::string controls_escaped(std::string_view text, std::string_view kept) {
    constexpr std::string_view hex = "0123456789abcdef";
    std::string result;
    while (!text.empty()) {
        const std::size_t plain = rr_plain_character_length(text.begin(), text.end());
        const auto byte = static_cast<unsigned char>(text.front());
        if (plain || contains(kept, text.front()))
            result += text.substr(0, plain ? plain : 1);
        else
            result += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
        text.remove_prefix(plain ? plain : 1);
    }
    return result;
}

std::string printable(std::string_view text, std::size_t longest) {
    if (text.size() <= longest)
        return controls_escaped(text);
    while (longest > 0 && (text[longest] & 0xc0) == 0x80) // within a character
        longest--;
    return controls_escaped(text.substr(0, longest)) + "...";
}

std::string quote(std::string_view text) { return "'" + printable(text) + "'"; }

std::string markup_escaped(const std::string &text) {
    return replaced(replaced(replaced(controls_escaped(text, "\n"), "&", "&amp;"), "<", "&lt;"),
                    ">", "&gt;");
}

std::string did_you_mean(std::string_view word, const std::vector<std::string> &candidates) {
    const std::string typed = lower(word.substr(0, 64));
    std::size_t best = typed.size() < 4 ? 2 : 3;
    std::string hint;
    for (const auto &candidate : candidates) {
        const std::size_t distance = edit_distance(typed, lower(candidate));
        if (distance < best) {
            best = distance;
            hint = "Did you mean " + candidate + "? ";
        }
    }
    return hint;
}

std::string runs_text(const std::vector<int> &ascending, int most_runs) {
    Words runs;
    for (int first = 0, last = 0; first < count_of(ascending); first = ++last) {
        if (count_of(runs) == most_runs)
            return join(runs, ",") + ",...";
        while (last + 1 < count_of(ascending) && ascending[last + 1] == ascending[last] + 1)
            last++;
        runs.push_back(std::to_string(ascending[first]) +
                       (last > first ? "-" + std::to_string(ascending[last]) : ""));
    }
    return join(runs, ",");
}

std::string counted(std::int64_t count, const std::string &noun) {
    const char *plural = noun.back() == 's' ? "es" : "s";
    return std::to_string(count) + " " + noun + (count == 1 ? "" : plural);
}

} // namespace radixrank
