#include "tool/draw/table.hpp"

#include "core/base/quantity.hpp"
#include "core/base/text.hpp"

namespace radixrank {
namespace {

bool is_number_or_empty(const std::string &cell) {
    const std::size_t sign = cell.size() > 1 && cell[0] == '-' ? 1 : 0;
    return cell.find_first_not_of("0123456789.", sign) == std::string::npos;
}

std::string csv_cell(std::string cell) {
    cell = controls_escaped(cell);
    if (cell.find_first_of("=+-@") == 0 && !parse_number(cell))
        cell.insert(0, "'");
    if (cell.find_first_of(",\"") == std::string::npos)
        return cell;
    return "\"" + replaced(cell, "\"", "\"\"") + "\"";
}

} // namespace

std::string aligned(const std::vector<Row> &rows) {
    const std::size_t columns = rows.front().size();
    std::vector<std::size_t> widths(columns);
    std::vector<bool> numeric(columns, true);
    for (const auto &row : rows) {
        for (std::size_t i = 0; i < columns; i++) {
            widths[i] = std::max(widths[i], row[i].size());
            if (&row != &rows.front() && !is_number_or_empty(row[i]))
                numeric[i] = false;
        }
    }
    std::string text;
    for (const auto &row : rows) {
        std::string line;
        for (std::size_t i = 0; i < columns; i++) {
            const std::string padding(widths[i] - row[i].size(), ' ');
            line += (numeric[i] ? padding + row[i] : row[i] + padding) + "  ";
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

std::string to_csv(const std::vector<Row> &rows) {
    std::string text;
    for (Row row : rows) {
        std::transform(row.begin(), row.end(), row.begin(), csv_cell);
        text += join(row, ",") + "\n";
    }
    return text;
}

std::string to_csv(const Json &model, const std::vector<Json> &objects) {
    std::vector<Row> rows(1);
    for (const auto &field : model.items())
        rows.front().push_back(field.key());
    for (const Json &object : objects) {
        Row &row = rows.emplace_back();
        for (const Json &value : object)
            row.push_back(value.is_string() || value.is_null() ? or_empty(value) : compact(value));
    }
    return to_csv(rows);
}

std::string with_commas(std::string number) {
    const int first = starts_with(number, "-") ? 1 : 0;
    const auto point = static_cast<int>(std::min(number.find('.'), number.size()));
    if (is_number_or_empty(number))
        for (int place = point - 3; place > first; place -= 3)
            number.insert(place, ",");
    return number;
}

std::string wrapped(std::string_view text, std::size_t indent) {
    constexpr std::size_t width = 100;
    std::string lines;
    std::size_t length = 0;
    for (const auto word : words_of(text)) {
        const bool fits = indent + length + 1 + word.size() <= width;
        if (length > 0)
            lines += fits ? " " : "\n" + std::string(indent, ' ');
        lines += word;
        length = (length > 0 && fits ? length + 1 : 0) + word.size();
    }
    return lines;
}

} // namespace radixrank
