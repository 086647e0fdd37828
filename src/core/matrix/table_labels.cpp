#include "core/matrix/table_labels.hpp"

#include "core/base/error.hpp"
#include "core/base/permutation.hpp"
#include "core/base/quantity.hpp"

#include <climits>
#include <cmath>
#include <set>

namespace radixrank {
namespace {

bool is_one_of_words(std::string_view word, std::initializer_list<std::string_view> words) {
    return word.size() <= 16 && contains(words, lower(word));
}

// A rank, or else the only number of a name such as "V3" or "gpu3".
std::optional<int> number_in_label(const std::string &label) {
    const Words parts = parts_of_label(label);
    if (const auto rank = rank_in(label);
        rank || std::count_if(parts.begin(), parts.end(), all_digits) != 1)
        return rank;
    return rank_in(*std::find_if(parts.begin(), parts.end(), all_digits));
}

void check_names(const Words &labels, const std::string &line) {
    const auto stem = [](const std::string &label) {
        return label.substr(0, label.find_last_not_of("0123456789") + 1);
    };
    if (labels.size() > 2 && !has_digit(labels.back()) &&
        std::all_of(labels.begin(), labels.end() - 1, has_digit))
        throw Error("the last " + line + ", " + quote(labels.back()) +
                        ", may be a rank or the sum of the others.",
                    "Number it like those, or label it Total.");
    const bool is_sorted = std::is_sorted(labels.begin(), labels.end());
    for (std::size_t i = 1; i < labels.size() && is_sorted; i++)
        if (stem(labels[i]) == stem(labels[i - 1]) && labels[i].size() < labels[i - 1].size())
            throw Error("the " + line + "s are sorted as text, with " + quote(labels[i - 1]) +
                            " before " + quote(labels[i]) + ", and name no ranks.",
                        "Label them rank0, rank1 and so on.");
}

// Empty if the labels are only names. `line` is "row" or "column".
std::vector<int> ranks_named_by(const Words &labels, const std::string &line) {
    const bool are_ranks =
        2 * std::count_if(labels.begin(), labels.end(), rank_in) > count_of(labels);
    std::vector<int> numbers;
    std::set<int> seen;
    for (const auto &label : labels) {
        const auto number = number_in_label(label);
        if (label.empty() || (are_ranks && !number))
            throw Error("a " + line + " is labelled as " + quote(label) + ", which is no rank.",
                        "Label it with its rank, or as Total.");
        if (number && !seen.insert(*number).second && are_ranks)
            throw Error("two " + line + "s are labelled as " + quote(label) + ".",
                        "Give each rank one " + line + ".");
        numbers.push_back(number.value_or(-1));
    }
    const int first = seen.count(0) > 0 ? 0 : 1;
    int missing = first;
    while (seen.count(missing) > 0)
        missing++;
    if (missing - first < count_of(labels)) {
        if (are_ranks)
            throw Error("no " + line + " is labelled as rank " + std::to_string(missing) + ".",
                        "Give each rank a row and a column. If the first row is traffic, write 0 "
                        "in its first cell.");
        check_names(labels, line);
        return {};
    }
    if (first == 1 && !std::is_sorted(numbers.begin(), numbers.end()))
        throw Error("the " + line + "s are out of order, and none is labelled as rank 0.",
                    "Count the ranks from 0.");
    // R and spreadsheets number the rows from 1. Such labels move nothing.
    return first == 0 ? numbers : std::vector<int>();
}

// R writes "node-a" as "node.a" in a header, and people write "from A" and "to a".
Words comparable_name(const std::string &label) {
    Words parts = parts_of_label(label);
    if (parts.size() > 1 && (is_sender_word(parts[0]) || is_receiver_word(parts[0])))
        parts.erase(parts.begin());
    return parts;
}

void check_same_order(const Words &rows, const Words &columns) {
    std::set<Words> row_names;
    for (const auto &row : rows)
        row_names.insert(comparable_name(row));
    for (std::size_t i = 0; i < rows.size() && i < columns.size(); i++)
        if (const Words name = comparable_name(columns[i]);
            name != comparable_name(rows[i]) && row_names.count(name) > 0)
            throw Error("the rows have " + quote(rows[i]) + " where the columns have " +
                            quote(columns[i]) + ", so either could be in the order of the ranks.",
                        "Put both in that order, or label them rank0, rank1 and so on.");
}

} // namespace

Words parts_of_label(std::string_view label) {
    enum class Kind { other, digit, letter };
    const auto kind_of = [](char c) {
        if (c >= '0' && c <= '9')
            return Kind::digit;
        return is_alphanumeric(c) || static_cast<unsigned char>(c) >= 0x80 ? Kind::letter
                                                                           : Kind::other;
    };
    label = label.substr(0, longest_label);
    Words parts;
    for (std::size_t start = 0, end = 0; start < label.size(); start = end) {
        while (end < label.size() && kind_of(label[end]) == kind_of(label[start]))
            end++;
        if (kind_of(label[start]) != Kind::other)
            parts.push_back(lower(label.substr(start, end - start)));
    }
    return parts;
}

bool has_digit(std::string_view label) {
    return label.find_first_of("0123456789") != std::string_view::npos;
}

bool is_rank_word(std::string_view word) {
    return is_one_of_words(word, {"rank", "r", "p", "pe", "proc", "process", "task", "mpi"});
}

bool is_sender_word(std::string_view word) {
    return is_one_of_words(word, {"sender", "senders", "send", "sending", "from", "src", "source",
                                  "sources", "origin", "tx"});
}

bool is_receiver_word(std::string_view word) {
    return is_one_of_words(word, {"receiver", "receivers", "recv", "receiving", "recipient", "to",
                                  "dst", "dest", "destination", "target", "targets", "rx"});
}

bool is_total_label(std::string_view label) {
    const Words parts = has_digit(label) ? Words() : parts_of_label(label);
    return std::any_of(parts.begin(), parts.end(), [](std::string_view word) {
        return is_one_of_words(
            word, {"total",  "totals",  "subtotal", "sum",    "sums",           "rowsum", "rowsums",
                   "colsum", "colsums", "all",      "mean",   "average",        "avg",    "min",
                   "max",    "\u03a3",  "summe",    "gesamt", "gesamtergebnis", "somme",  "totale",
                   "suma"});
    });
}

std::optional<int> rank_in(std::string_view label) {
    if (const auto whole = parse_unsigned(label, INT_MAX))
        return static_cast<int>(*whole);
    if (label.size() > 1 && label.back() == ':')
        label.remove_suffix(1);
    // numpy writes 3 as 3.000e+00.
    if (const auto number = parse_number(label.substr(0, longest_label))) {
        const bool is_rank = *number >= 0 && *number <= INT_MAX && *number == std::floor(*number);
        return is_rank ? std::optional(static_cast<int>(*number)) : std::nullopt;
    }
    const Words parts = parts_of_label(label);
    for (std::size_t i = 1; i < parts.size(); i++) {
        const std::string &word = parts[i - 1];
        const bool is_rack = word.size() == 1 && i + 1 < parts.size(); // as in "r1n2"
        if (all_digits(parts[i]) && !is_rack &&
            (is_rank_word(word) || is_sender_word(word) || is_receiver_word(word)))
            return rank_in(parts[i]);
    }
    return std::nullopt;
}

std::string unit_named_in(std::string_view heading) {
    const Words parts = parts_of_label(heading);
    for (std::size_t i = 0; i < parts.size(); i++) {
        // "64 MB buffers" and "gb200" name none.
        const bool is_by_number =
            (i > 0 && all_digits(parts[i - 1])) ||
            (i + 1 < parts.size() && all_digits(parts[i + 1]) &&
             lower(heading).find(parts[i] + parts[i + 1]) != std::string::npos);
        if (!is_by_number && bytes_in_unit(parts[i]).value_or(1) > 1)
            return std::string(heading.substr(lower(heading).rfind(parts[i]), parts[i].size()));
    }
    return "";
}

LabelledRanks ranks_from_labels(const Words &rows, const Words &columns, int size) {
    const auto in_order = sequence(size);
    const auto by_rows = ranks_named_by(rows, "row");
    const auto by_columns = ranks_named_by(columns, "column");
    if (!by_rows.empty() && !by_columns.empty())
        return {.of_rows = by_rows, .of_columns = by_columns};
    if (const auto &named = by_rows.empty() ? by_columns : by_rows;
        !named.empty() && named != in_order) {
        const std::string other = by_rows.empty() ? "rows" : "columns";
        throw Error(std::string(by_rows.empty() ? "the columns" : "the rows") +
                        " are not in the order of their ranks, and the " + other +
                        " name no ranks from 0, so they may be in either order.",
                    "Label the " + other + " with their ranks too.");
    }
    check_same_order(rows, columns);
    return {.of_rows = in_order, .of_columns = in_order};
}

} // namespace radixrank
