#include "core/matrix/table_labels.hpp"

#include "core/base/error.hpp"
#include "core/base/permutation.hpp"

#include <climits>
#include <map>
#include <set>

namespace radixrank {
namespace {

bool is_one_of_words(std::string_view word, std::initializer_list<std::string_view> words) {
    return word.size() <= 16 && contains(words, lower(word));
}

// The numbers that stand at one place in each label, as the 3 and the 7 of "node3:rank7" do.
struct LabelNumbers {
    std::vector<int> values;
    bool are_called_ranks = true; // each is alone, or follows a word such as "rank"
};

std::vector<LabelNumbers> numbers_of_labels(const Words &labels) {
    constexpr std::size_t most_places = 8;
    std::vector<LabelNumbers> places(labels.empty() ? 0 : most_places);
    for (const auto &label : labels) {
        const auto parts = parts_of_label(label);
        std::size_t place = 0;
        for (std::size_t i = 0; i < parts.size() && place < places.size(); i++) {
            if (!all_digits(parts[i]))
                continue;
            LabelNumbers &numbers = places[place++];
            numbers.values.push_back(
                static_cast<int>(parse_unsigned(parts[i], INT_MAX).value_or(INT_MAX)));
            const auto word = i > 0 ? parts[i - 1] : "";
            if (parts.size() > 1 && !is_rank_word(word) && !is_sender_word(word) &&
                !is_receiver_word(word))
                numbers.are_called_ranks = false;
        }
        places.resize(place);
    }
    return places;
}

Error faulty_numbering(const Words &labels, const std::vector<int> &numbers,
                       const std::string &line) {
    std::set<int> seen;
    for (std::size_t i = 0; i < numbers.size(); i++)
        if (!seen.insert(numbers[i]).second)
            return {"two " + line + "s are labelled as " + quote(labels[i]) + ".",
                    "Give each rank one " + line + "."};
    int missing = *seen.begin() == 1 ? 1 : 0;
    while (seen.count(missing) > 0)
        missing++;
    return {"the labels go up to " + std::to_string(*seen.rbegin()) + ", but no " + line +
                " is labelled as rank " + std::to_string(missing) + ".",
            "Give each rank a row and a column, or list sender, receiver and bytes."};
}

// From 0. Empty if the labels are only names. `line` is "row" or "column".
std::vector<int> ranks_named_by(const Words &labels, const std::string &line) {
    const auto places = numbers_of_labels(labels);
    const auto is_called = [](const LabelNumbers &place) { return place.are_called_ranks; };
    const bool any_is_called = std::any_of(places.begin(), places.end(), is_called);
    std::vector<int> found;
    for (const LabelNumbers &place : places) {
        if (place.are_called_ranks != any_is_called || !is_numbering(place.values))
            continue;
        std::vector<int> ranks = place.values;
        const int first = *std::min_element(ranks.begin(), ranks.end());
        for (int &rank : ranks)
            rank -= first;
        if (!found.empty() && ranks != found)
            throw Error("either number in a label such as " + quote(labels[0]) +
                            " could be the rank.",
                        "Label the " + line + "s rank0, rank1 and so on.");
        found = ranks;
    }
    // In "r1n2" the r is a rack.
    if (found.empty() && any_is_called && places.size() == 1)
        throw faulty_numbering(labels, places[0].values, line);
    const auto stem = [](const std::string &label) {
        return label.substr(0, label.find_last_not_of("0123456789") + 1);
    };
    if (found.empty() && !places.empty() && std::is_sorted(labels.begin(), labels.end()))
        for (std::size_t i = 1; i < labels.size(); i++)
            if (stem(labels[i]) == stem(labels[i - 1]) && labels[i].size() < labels[i - 1].size())
                throw Error("the " + line + "s are sorted as text, with " + quote(labels[i - 1]) +
                                " before " + quote(labels[i]) + ", and name no ranks.",
                            "Label them rank0, rank1 and so on.");
    return found;
}

// R writes "node-a" as "node.a" in a header, and people write "from A" and "to a".
Words comparable_names(const Words &labels) {
    Words names;
    for (const auto &label : labels) {
        auto parts = parts_of_label(label);
        if (parts.size() > 1 && (is_sender_word(parts[0]) || is_receiver_word(parts[0])))
            parts.erase(parts.begin());
        names.push_back(lower(join(parts, " ")));
    }
    return names;
}

void match_by_name(const Words &rows, const Words &columns, LabelledRanks &ranks) {
    const Words row_names = comparable_names(rows);
    const Words column_names = comparable_names(columns);
    std::map<std::string, int> row_of;
    for (int row = 0; row < count_of(rows); row++)
        row_of.emplace(row_names[row], row);
    const auto has_row = [&](const std::string &name) { return row_of.count(name) > 0; };
    if (row_names == column_names ||
        std::none_of(column_names.begin(), column_names.end(), has_row))
        return;
    std::set<std::string> seen;
    for (int column = 0; column < count_of(columns); column++) {
        const std::string &name = column_names[column];
        if (!has_row(name) || !seen.insert(name).second)
            throw Error("the column " + quote(columns[column]) + " has no row of its own name.",
                        "Give the rows and the columns the same labels, each once.");
        ranks.of_columns[column] = row_of[name];
    }
    const bool is_bottom_up = std::is_sorted(column_names.begin(), column_names.end()) &&
                              std::is_sorted(row_names.rbegin(), row_names.rend());
    if (is_bottom_up)
        std::swap(ranks.of_rows, ranks.of_columns);
    ranks.notes.push_back(std::string("matched by name, with ranks in the order of the ") +
                          (is_bottom_up ? "columns" : "rows"));
}

} // namespace

std::vector<std::string_view> parts_of_label(std::string_view label) {
    enum class Kind { other, digit, letter };
    const auto kind_of = [](char c) {
        if (c >= '0' && c <= '9')
            return Kind::digit;
        return is_alphanumeric(c) || static_cast<unsigned char>(c) >= 0x80 ? Kind::letter
                                                                           : Kind::other;
    };
    label = label.substr(0, longest_label);
    std::vector<std::string_view> parts;
    for (std::size_t start = 0, end = 0; start < label.size(); start = end) {
        while (end < label.size() && kind_of(label[end]) == kind_of(label[start]))
            end++;
        if (kind_of(label[start]) != Kind::other)
            parts.push_back(label.substr(start, end - start));
    }
    return parts;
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
    const auto parts = parts_of_label(label);
    const auto is_total = [](std::string_view word) {
        return is_one_of_words(word, {"total", "totals", "subtotal", "sum", "sums", "rowsum",
                                      "rowsums", "colsum", "colsums", "all", "mean", "average",
                                      "avg", "min", "max", "\u03a3"});
    };
    return std::any_of(parts.begin(), parts.end(), is_total) &&
           std::none_of(parts.begin(), parts.end(), all_digits);
}

bool is_numbering(const std::vector<int> &numbers) {
    std::vector<int> sorted = numbers;
    std::sort(sorted.begin(), sorted.end());
    return !sorted.empty() && (sorted[0] == 0 || sorted[0] == 1) &&
           std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end() &&
           sorted.back() - sorted[0] == count_of(sorted) - 1;
}

LabelledRanks ranks_from_labels(const Words &rows, const Words &columns, int size) {
    const auto in_order = sequence(size);
    const auto by_rows = ranks_named_by(rows, "row");
    const auto by_columns = ranks_named_by(columns, "column");
    LabelledRanks ranks{.of_rows = by_rows.empty() ? in_order : by_rows,
                        .of_columns = by_columns.empty() ? in_order : by_columns};
    const bool is_reordered = ranks.of_rows != in_order || ranks.of_columns != in_order;
    if (is_reordered && (by_rows.empty() || by_columns.empty())) {
        const std::string named = by_rows.empty() ? "columns" : "rows";
        const std::string other = by_rows.empty() ? "rows" : "columns";
        throw Error("the " + named + " are not in the order of their ranks, and the " + other +
                        " name no ranks, so they may be in either order.",
                    "Label the " + other + " with their ranks too.");
    }
    if (is_reordered)
        ranks.notes.emplace_back("put in order by its labels");
    if (by_rows.empty() && by_columns.empty() && !rows.empty() && !columns.empty())
        match_by_name(rows, columns, ranks);
    return ranks;
}

void check_same_ranks(const Words &rows, const Words &columns) {
    const auto of_rows = numbers_of_labels(rows);
    const auto of_columns = numbers_of_labels(columns);
    if (of_rows.size() != 1 || of_columns.size() != 1)
        return;
    const bool lacks_row = rows.size() < columns.size();
    const auto &fewer = (lacks_row ? of_rows : of_columns)[0].values;
    const auto &more = (lacks_row ? of_columns : of_rows)[0].values;
    const std::set<int> present(fewer.begin(), fewer.end());
    for (std::size_t i = 0; i < more.size(); i++)
        if (present.count(more[i]) == 0)
            throw Error(quote((lacks_row ? columns : rows)[i]) +
                            (lacks_row ? " has a column but no row." : " has a row but no column."),
                        "Is the file cut short? Give each rank both, or list sender, receiver and "
                        "bytes.");
}

bool has_receivers_in_rows(std::string_view corner, const Words &rows, const Words &columns) {
    const auto parts = parts_of_label(corner);
    const auto sender = std::find_if(parts.begin(), parts.end(), is_sender_word);
    if (sender != parts.end() && std::any_of(parts.begin(), sender, is_receiver_word))
        return true;
    const auto first_word = [](const Words &labels) {
        const auto words =
            labels.empty() ? std::vector<std::string_view>() : parts_of_label(labels[0]);
        return words.empty() ? std::string_view() : words[0];
    };
    return is_receiver_word(first_word(rows)) && is_sender_word(first_word(columns));
}

} // namespace radixrank
