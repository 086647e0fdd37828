#include "core/network/name_list.hpp"

#include "core/base/file.hpp"

#include <unordered_set>

namespace radixrank {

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

NameList::NameList(std::string_view text) {
    NameCount count;
    for (const auto item : split_outside_brackets(text, ", ;\t\r\n")) {
        read_item(item);
        count.add(1, 0);
    }
}

NameList::Range NameList::read_range(std::string_view text) {
    const auto ends = split(text, "-");
    const auto first = parse_unsigned(ends.front(), 999999999);
    const auto last = parse_unsigned(ends.back(), 999999999);
    if (ends.size() > 2 || !first || !last || *first > *last || ends.front().size() > 9)
        throw Error(quote(text) + " is not a range of host numbers.", "Write node[01-04,7].");
    return {.first = *first, .last = *last, .digits = ends.front().size()};
}

void NameList::read_item(std::string_view item) {
    constexpr std::size_t longest_name = 255;
    auto &pieces = items_.emplace_back();
    double names = 1;
    std::size_t length = 0;
    for (std::string_view rest = item; !rest.empty();) {
        const auto open = rest.find('[');
        const auto close = rest.find(']');
        if (open != close && (close < open || close == std::string_view::npos))
            throw Error("the brackets of " + quote(item) + " do not pair up.",
                        "Write names such as a,b or node[01-04].");
        Piece &piece = pieces.emplace_back(Piece{.text = std::string(take(rest, "["))});
        double numbers = 0;
        std::size_t digits = 0;
        if (open != std::string_view::npos) {
            for (const auto text : split(take(rest, "]"), ",")) {
                const Range range = piece.ranges.emplace_back(read_range(text));
                numbers += static_cast<double>(range.last - range.first + 1);
                digits = std::max({digits, range.digits, std::to_string(range.last).size()});
            }
        }
        names *= std::max(numbers, 1.0);
        length += piece.text.size() + digits;
        if (length > longest_name)
            throw Error("the name " + quote(item) + " is too long.", "Check the list.");
    }
    names_ += names;
    bytes_ += names * static_cast<double>(length);
}

Words NameList::endings_of(const Piece &piece) {
    Words endings;
    for (const Range &range : piece.ranges) {
        for (auto number = range.first; number <= range.last; number++) {
            const std::string digits = std::to_string(number);
            const auto zeros = std::max(range.digits, digits.size()) - digits.size();
            endings.push_back(piece.text + std::string(zeros, '0') + digits);
        }
    }
    return piece.ranges.empty() ? Words{piece.text} : endings;
}

Words NameList::expanded() const {
    NameCount().add(*this);
    Words all;
    std::unordered_set<std::string> seen;
    for (const auto &pieces : items_) {
        Words names = {""};
        for (const Piece &piece : pieces) {
            const Words endings = endings_of(piece);
            for (const auto &stem : std::exchange(names, {}))
                for (const auto &ending : endings)
                    names.push_back(stem + ending);
        }
        for (auto &name : names)
            if (seen.insert(name).second)
                all.push_back(std::move(name));
    }
    return all;
}

void NameCount::add(double names, double bytes) {
    names_ += names;
    bytes_ += bytes;
    if (names_ > most_names)
        throw Error("there are more than " + std::to_string(most_names) + " names.",
                    "Check the ranges.");
    if (bytes_ > 64 * mebibyte)
        throw Error("the names take more than 64 MiB.", "Check the ranges.");
}

} // namespace radixrank
