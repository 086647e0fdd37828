#include "core/traffic/matrix_file.hpp"

#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/order/map.hpp"
#include "core/traffic/dense_matrix.hpp"

namespace radixrank {
namespace {

class MarketReader {
public:
    MarketReader(std::size_t length, std::optional<int> ranks) : length_(length), ranks_(ranks) {}

    void read_line(std::string_view line) {
        line = trim(line);
        if (line.empty())
            return;
        if (!has_banner_)
            read_banner(words_of(lower(line)));
        else if (line.front() == '%')
            return;
        else if (traffic_.ranks == 0)
            read_sizes(words_of(line));
        else
            read_entry(line);
    }

    Traffic finish() {
        if (traffic_.ranks == 0 || seen_ < promised_)
            throw Error("the file ends after " + std::to_string(seen_) + " of " +
                            std::to_string(promised_) + " entries.",
                        "It is cut short; write or copy it again.");
        traffic_.merge();
        return std::move(traffic_);
    }

private:
    void read_banner(const std::vector<std::string_view> &words) {
        const auto is = [&](std::size_t i, std::initializer_list<std::string_view> allowed) {
            return i < words.size() && contains(allowed, words[i]);
        };
        if (!is(1, {"matrix"}) || !is(2, {"coordinate", "array"}) ||
            !is(3, {"integer", "unsigned-integer", "real", "double", "pattern"}) ||
            !is(4, {"general", "symmetric"}) || (is(2, {"array"}) && is(3, {"pattern"})))
            throw Error("this kind of Matrix Market file cannot hold traffic.",
                        "Start it with: %%MatrixMarket matrix coordinate integer general");
        has_banner_ = true;
        dense_ = is(2, {"array"});
        pattern_ = is(3, {"pattern"});
        symmetric_ = is(4, {"symmetric"});
    }

    void read_sizes(const std::vector<std::string_view> &words) {
        if (words.size() != (dense_ ? 2 : 3) ||
            !std::all_of(words.begin(), words.end(), all_digits))
            throw Error("this is not the matrix's size.",
                        "Write its rows, its columns and, for coordinates, its entries.");
        const std::uint64_t rows = parse_unsigned(words[0], most_slots).value_or(0);
        if (rows == 0)
            throw Error("the matrix claims " + printable(words[0]) + " rows.",
                        "It must have from 1 to " + std::to_string(most_slots) + ".");
        if (parse_unsigned(words[1], most_slots) != rows)
            throw Error("the matrix is " + printable(words[0]) + " x " + printable(words[1]) + ".",
                        "It must have a row and a column for each rank.");
        check_matrix_size(static_cast<int>(rows), ranks_);
        promised_ = !dense_      ? parse_unsigned(words[2], UINT64_MAX).value_or(UINT64_MAX)
                    : symmetric_ ? rows * (rows + 1) / 2
                                 : rows * rows;
        if (promised_ > length_ / 2)
            throw Error("the header claims more entries than the file has room for.",
                        "It is cut short, or the header is wrong.");
        traffic_.ranks = static_cast<int>(rows);
        if (!dense_)
            traffic_.flows.reserve(promised_);
    }

    static std::string_view next_word(std::string_view &line) {
        std::size_t end = 0;
        while (end < line.size() && line[end] != ' ' && line[end] != '\t')
            end++;
        const auto word = line.substr(0, end);
        while (end < line.size() && (line[end] == ' ' || line[end] == '\t'))
            end++;
        line.remove_prefix(end);
        return word;
    }

    int read_index(std::string_view word) const {
        const auto index = parse_unsigned(word, traffic_.ranks);
        if (!index || *index == 0)
            throw Error(quote(word) + " is not a row or column of this matrix.",
                        "Matrix Market counts them from 1 to " + std::to_string(traffic_.ranks) +
                            ".");
        return static_cast<int>(*index) - 1;
    }

    void read_entry(std::string_view line) {
        if (seen_++ == promised_)
            throw Error("there are more entries than the " + std::to_string(promised_) +
                            " that the header claims.",
                        "Correct the header.");
        Flow flow = next_;
        if (!dense_) {
            flow.from = read_index(next_word(line));
            flow.to = read_index(next_word(line));
        } else if (++next_.from == traffic_.ranks) {
            next_.to++;
            next_.from = symmetric_ ? next_.to : 0;
        }
        flow.bytes = pattern_ ? 1 : parse_amount(line);
        if (flow.bytes > 0)
            traffic_.flows.push_back(flow);
        if (flow.bytes > 0 && symmetric_ && flow.from != flow.to)
            traffic_.flows.push_back({flow.to, flow.from, flow.bytes, 0});
    }

    std::size_t length_;
    std::optional<int> ranks_;
    bool has_banner_ = false;
    bool dense_ = false;
    bool pattern_ = false;
    bool symmetric_ = false;
    std::uint64_t promised_ = 0;
    std::uint64_t seen_ = 0;
    Flow next_; // an array goes column by column
    Traffic traffic_;
};

} // namespace

Traffic parse_matrix(std::string_view text, const std::string &path, std::optional<int> ranks) {
    const std::string_view banner = "%%matrixmarket";
    if (lower(trim(text).substr(0, banner.size())) != banner)
        return parse_dense_matrix(text, path, ranks);
    MarketReader reader(text.size(), ranks);
    each_line(text, path, [&](std::string_view line, int) { reader.read_line(line); });
    return from_source(printable(path), [&] { return reader.finish(); });
}

std::string read_matrix_text(const std::string &path) {
    return read_text_file(path, 1024 * mebibyte);
}

Traffic read_matrix(const std::string &path, std::optional<int> ranks) {
    return parse_matrix(read_matrix_text(path), path, ranks);
}

std::string matrix_text(const Traffic &traffic, double Flow::*field, const std::string &comment) {
    const auto counts = [&](const Flow &flow) { return flow.*field > 0; };
    const std::string size = std::to_string(traffic.ranks) + " ";
    std::string text =
        "%%MatrixMarket matrix coordinate integer general\n% " + comment + "\n" + size + size +
        std::to_string(std::count_if(traffic.flows.begin(), traffic.flows.end(), counts)) + "\n";
    for (const Flow &flow : traffic.flows)
        if (counts(flow))
            text += std::to_string(flow.from + 1) + " " + std::to_string(flow.to + 1) + " " +
                    std::to_string(static_cast<std::uint64_t>(flow.*field)) + "\n";
    return text;
}

} // namespace radixrank
