#include "core/matrix/matrix_market.hpp"

#include "core/matrix/matrix.hpp"
#include "core/order/map.hpp"

#include <array>
#include <cstdio>

namespace radixrank {
namespace {

std::string_view next_word(std::string_view &line) {
    std::size_t end = 0;
    while (end < line.size() && line[end] != ' ' && line[end] != '\t')
        end++;
    const auto word = line.substr(0, end);
    while (end < line.size() && (line[end] == ' ' || line[end] == '\t'))
        end++;
    line.remove_prefix(end);
    return word;
}

// A sum of 64-bit counts can reach 2^64, where no integer type holds it.
std::string whole_number_text(double value) {
    if (value < 0x1p64)
        return std::to_string(static_cast<std::uint64_t>(value));
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.0f", std::min(value, largest_amount));
    return digits.data();
}

Error cut_short(const LineReader &lines, const std::string &where) {
    return {printable(lines.file().path()) + ": the file ends " + where + ".",
            "It is cut short; write or copy it again."};
}

} // namespace

bool is_matrix_market(LineReader &lines) {
    const std::string_view banner = "%%matrixmarket";
    while (const auto line = lines.next()) {
        if (const auto text = trim(*line); !text.empty()) {
            lines.put_back();
            return lower(text.substr(0, banner.size())) == banner;
        }
    }
    return false;
}

MarketReader::MarketReader(LineReader &lines, std::optional<int> ranks) : lines_(lines) {
    const std::string banner = is_matrix_market(lines) ? lower(lines.next().value_or("")) : "";
    lines.at_line([&] { read_banner(words_of(banner)); });
    const auto sizes = next_content();
    if (!sizes)
        throw cut_short(lines, "before the matrix's size");
    lines.at_line([&] { read_sizes(words_of(*sizes), ranks); });
}

std::optional<Flow> MarketReader::next() {
    if (mirror_)
        return std::exchange(mirror_, std::nullopt);
    while (const auto line = next_content()) {
        const Flow flow = lines_.at_line([&] { return read_entry(*line); });
        if (flow.bytes == 0)
            continue;
        if (symmetric_ && flow.from != flow.to)
            mirror_ = Flow{.from = flow.to, .to = flow.from, .bytes = flow.bytes};
        return flow;
    }
    if (seen_ < promised_)
        throw cut_short(lines_, "after " + std::to_string(seen_) + " of " +
                                    std::to_string(promised_) + " entries");
    return std::nullopt;
}

std::optional<std::string_view> MarketReader::next_content() {
    while (const auto line = lines_.next())
        if (const auto text = trim(*line); !text.empty() && text.front() != '%')
            return text;
    return std::nullopt;
}

void MarketReader::read_banner(const std::vector<std::string_view> &words) {
    const auto is = [&](std::size_t i, std::initializer_list<std::string_view> allowed) {
        return i < words.size() && contains(allowed, words[i]);
    };
    if (!is(1, {"matrix"}) || !is(2, {"coordinate", "array"}) ||
        !is(3, {"integer", "unsigned-integer", "real", "double", "pattern"}) ||
        !is(4, {"general", "symmetric"}) || (is(2, {"array"}) && is(3, {"pattern"})))
        throw Error("this kind of Matrix Market file cannot hold traffic.",
                    "Start it with: %%MatrixMarket matrix coordinate integer general");
    dense_ = is(2, {"array"});
    pattern_ = is(3, {"pattern"});
    symmetric_ = is(4, {"symmetric"});
}

void MarketReader::read_sizes(const std::vector<std::string_view> &words,
                              std::optional<int> wanted) {
    if (words.size() != (dense_ ? 2 : 3) || !std::all_of(words.begin(), words.end(), all_digits))
        throw Error("this is not the matrix's size.",
                    "Write its rows, its columns and, for coordinates, its entries.");
    const std::uint64_t rows = parse_unsigned(words[0], most_slots).value_or(0);
    if (rows == 0)
        throw Error("the matrix claims " + printable(words[0]) + " rows.",
                    "It must have from 1 to " + std::to_string(most_slots) + ".");
    if (parse_unsigned(words[1], most_slots) != rows)
        throw Error("the matrix is " + printable(words[0]) + " x " + printable(words[1]) + ".",
                    "It must have a row and a column for each rank.");
    check_matrix_size(static_cast<int>(rows), wanted);
    promised_ = !dense_      ? parse_unsigned(words[2], UINT64_MAX).value_or(UINT64_MAX)
                : symmetric_ ? rows * (rows + 1) / 2
                             : rows * rows;
    if (promised_ > lines_.file().most_bytes() / 2)
        throw Error("the header claims more entries than the file has room for.",
                    "It is cut short, or the header is wrong.");
    ranks_ = static_cast<int>(rows);
}

int MarketReader::read_index(std::string_view word) const {
    const auto index = parse_unsigned(word, ranks_);
    if (!index || *index == 0)
        throw Error(quote(word) + " is not a row or column of this matrix.",
                    "Matrix Market counts them from 1 to " + std::to_string(ranks_) + ".");
    return static_cast<int>(*index) - 1;
}

Flow MarketReader::read_entry(std::string_view line) {
    if (seen_++ == promised_)
        throw Error("there are more entries than the " + std::to_string(promised_) +
                        " that the header claims.",
                    "Correct the header.");
    Flow flow = place_;
    if (!dense_) {
        flow.from = read_index(next_word(line));
        flow.to = read_index(next_word(line));
    } else if (++place_.from == ranks_) {
        place_.to++;
        place_.from = symmetric_ ? place_.to : 0;
    }
    flow.bytes = pattern_ ? 1 : parse_amount(line);
    return flow;
}

std::string matrix_market_head(const std::string &comment) {
    return "%%MatrixMarket matrix coordinate integer general\n% " + comment + "\n";
}

void write_matrix_market(const Traffic &traffic, double Flow::*field, const std::string &comment,
                         const TextSink &sink) {
    const auto counts = [&](const Flow &flow) { return flow.*field > 0; };
    const std::string size = std::to_string(traffic.ranks) + " ";
    std::string text =
        matrix_market_head(comment) + size + size +
        std::to_string(std::count_if(traffic.flows.begin(), traffic.flows.end(), counts)) + "\n";
    for (const Flow &flow : traffic.flows) {
        if (counts(flow))
            text += std::to_string(flow.from + 1) + " " + std::to_string(flow.to + 1) + " " +
                    whole_number_text(flow.*field) + "\n";
        if (text.size() >= mebibyte)
            sink(std::exchange(text, {}));
    }
    sink(text);
}

} // namespace radixrank
