#include "core/base/quantity.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <cmath>
#include <iomanip>
#include <locale>
#include <sstream>

namespace radixrank {

std::optional<double> parse_number(std::string_view text) {
    std::string digits = lower(trim(text));
    std::replace(digits.begin(), digits.end(), 'd', 'e');
    std::istringstream in(digits);
    in.imbue(std::locale::classic());
    double value = 0;
    if (in >> value && in.eof() && std::isfinite(value))
        return value;
    return std::nullopt;
}

double parse_duration(std::string_view text) {
    std::string rest = lower(trim(text));
    double unit = 1;
    for (const auto &[suffix, seconds] : {std::pair{"min", 60}, {"m", 60}, {"h", 3600}, {"s", 1}}) {
        if (const auto at = rest.rfind(suffix);
            at != std::string::npos && rest.substr(at) == suffix) {
            rest.resize(at);
            unit = seconds;
            break;
        }
    }
    double total = 0;
    bool valid = true;
    const auto parts = split(rest, ":");
    for (const auto part : parts) {
        const auto number = parse_number(part);
        valid = valid && number && *number >= 0;
        total = 60 * total + number.value_or(0);
    }
    if (!valid || parts.size() > 3 || total <= 0 || total * unit > 1e8)
        throw Error(quote(text) + " is not a length of time.", "Write 90s, 15m, 2h or 1:30:00.");
    return total * unit;
}

std::int64_t parse_bytes(std::string_view text) {
    const std::string word = lower(trim(text));
    const auto end = std::min(word.find_first_not_of("0123456789"), word.size());
    const auto number = parse_unsigned(word.substr(0, end), std::uint64_t{1} << 32);
    const std::string unit(trim(std::string_view(word).substr(end)));
    int shift = unit.empty() || unit == "b" ? 0 : -1;
    for (const auto &[letter, bits] : {std::pair<std::string, int>{"k", 10}, {"m", 20}, {"g", 30}})
        if (unit == letter || unit == letter + "b" || unit == letter + "ib")
            shift = bits;
    if (!number || *number == 0 || shift < 0)
        throw Error(quote(text) + " is not a size.", "Write 4096, 64K or 4M.");
    return static_cast<std::int64_t>(*number) << shift;
}

std::string fixed(double value, int decimals) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out << std::fixed << std::setprecision(decimals) << value;
    return out.str();
}

std::string significant(double value, int digits) {
    const int magnitude =
        value == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(value))));
    return fixed(value, std::clamp(digits - 1 - magnitude, 0, 15));
}

ByteUnit ByteUnit::for_amount(double bytes) {
    ByteUnit unit{.bytes = 1, .name = "bytes"};
    for (const char *name : {"kB", "MB", "GB", "TB", "PB", "EB"})
        if (bytes >= 1000 * unit.bytes)
            unit = {.bytes = 1000 * unit.bytes, .name = name};
    return unit;
}

std::string ByteUnit::number(double amount) const {
    const double value = amount / bytes;
    return fixed(value, bytes == 1 || value == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

std::string rounded_bytes(double bytes) {
    const ByteUnit unit = ByteUnit::for_amount(bytes);
    return unit.number(bytes) + " " + unit.name;
}

std::string bytes_text(std::int64_t bytes) {
    for (const auto &[bits, unit] : {std::pair{30, " GiB"}, {20, " MiB"}, {10, " KiB"}})
        if (bytes > 0 && bytes % (std::int64_t{1} << bits) == 0)
            return std::to_string(bytes >> bits) + unit;
    return std::to_string(bytes) + " B";
}

} // namespace radixrank
