#include "core/network/name_list.hpp"

#include "core/base/file.hpp"

#include <unordered_set>

namespace radixrank {
namespace {

using NameVisitor = std::function<void(const std::string &)>;

// The names that start with `stem` and go on as `rest` says, which is the end of `item`.
void each_ending(std::string stem, std::string_view rest, std::string_view item,
                 const NameVisitor &visit) {
    const auto open = rest.find('[');
    const auto close = rest.find(']');
    if (open != close && (close < open || close == std::string_view::npos))
        throw Error("the brackets of " + quote(item) + " do not pair up.",
                    "Write names such as a,b or node[01-04].");
    stem += take(rest, "[");
    if (stem.size() > 255)
        throw Error("the name " + quote(item) + " is too long.", "Check the list.");
    if (open == std::string_view::npos) {
        visit(stem);
        return;
    }
    for (const auto range : split(take(rest, "]"), ",")) {
        const auto ends = split(range, "-");
        const auto first = parse_unsigned(ends.front(), 999999999);
        const auto last = parse_unsigned(ends.back(), 999999999);
        if (ends.size() > 2 || !first || !last || *first > *last)
            throw Error(quote(range) + " is not a range of host numbers.", "Write node[01-04,7].");
        for (auto number = *first; number <= *last; number++) {
            std::string digits = std::to_string(number);
            digits.insert(0, std::max(ends.front().size(), digits.size()) - digits.size(), '0');
            each_ending(stem + digits, rest, item, visit);
        }
    }
}

void each_name(std::string_view list, const NameVisitor &visit) {
    for (const auto item : split_outside_brackets(list, ", ;\t\r\n"))
        each_ending("", item, item, visit);
}

} // namespace

std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separators) {
    std::vector<std::string_view> pieces;
    bool is_inside = false;
    for (std::size_t start = 0, i = 0; i <= text.size(); i++) {
        if (i < text.size()) {
            is_inside = text[i] == '[' || (is_inside && text[i] != ']');
            if (is_inside || !contains(separators, text[i]))
                continue;
        }
        if (i > start)
            pieces.push_back(text.substr(start, i - start));
        start = i + 1;
    }
    return pieces;
}

Words expand_names(std::string_view list) {
    NameCount().add_list(list);
    Words names;
    std::unordered_set<std::string> seen;
    each_name(list, [&](const std::string &name) {
        if (seen.insert(name).second)
            names.push_back(name);
    });
    return names;
}

void NameCount::add_list(std::string_view list) {
    each_name(list, [&](const std::string &name) { add(1, name.size()); });
}

void NameCount::add(double names, std::size_t bytes) {
    constexpr int most_names = 1 << 20;
    names_ += names;
    bytes_ += bytes;
    if (names_ > most_names)
        throw Error("there are more than " + std::to_string(most_names) + " names.",
                    "Check the ranges.");
    if (bytes_ > 64 * mebibyte)
        throw Error("the names take more than 64 MiB.", "Check the ranges.");
}

} // namespace radixrank
