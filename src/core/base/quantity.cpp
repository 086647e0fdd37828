#include "core/base/quantity.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <array>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <locale>
#include <sstream>

namespace radixrank {
namespace {

struct NamedUnit {
    const char *name;
    std::int64_t bytes;
    bool is_binary = false;
};

// Each kind in rising order.
constexpr std::array<NamedUnit, 11> byte_units = {{
    {.name = "B", .bytes = 1},
    {.name = "kB", .bytes = 1'000},
    {.name = "MB", .bytes = 1'000'000},
    {.name = "GB", .bytes = 1'000'000'000},
    {.name = "TB", .bytes = 1'000'000'000'000},
    {.name = "PB", .bytes = 1'000'000'000'000'000},
    {.name = "EB", .bytes = 1'000'000'000'000'000'000},
    {.name = "KiB", .bytes = std::int64_t{1} << 10, .is_binary = true},
    {.name = "MiB", .bytes = std::int64_t{1} << 20, .is_binary = true},
    {.name = "GiB", .bytes = std::int64_t{1} << 30, .is_binary = true},
    {.name = "TiB", .bytes = std::int64_t{1} << 40, .is_binary = true},
}};

} // namespace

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

std::optional<double> bytes_in_unit(std::string_view word) {
    const std::string name =
        replaced(replaced(lower(word.substr(0, 16)), "bytes", "b"), "byte", "b");
    for (const NamedUnit &unit : byte_units)
        if (name == lower(unit.name))
            return static_cast<double>(unit.bytes);
    return std::nullopt;
}

std::int64_t parse_bytes(std::string_view text) {
    const auto word = trim(text);
    const auto end = std::min(word.find_first_not_of("0123456789"), word.size());
    const std::string name = lower(trim(word.substr(end)));
    const auto unit = bytes_in_unit(name.empty()                      ? "b"
                                    : name.size() == 1 && name != "b" ? name + "ib"
                                                                      : name);
    const auto number = parse_unsigned(word.substr(0, end), std::uint64_t{1} << 32);
    const double bytes = static_cast<double>(number.value_or(0)) * unit.value_or(0);
    if (bytes == 0 || bytes > 0x1p62)
        throw Error(quote(text) + " is not a size.", "Write 4096, 64K or 4M.");
    return static_cast<std::int64_t>(bytes);
}

double parse_date(const std::string &text) {
    const std::string plain = replaced(replaced(upper(trim(text)), " ", "T"), "Z", "");
    for (const char *form : {"%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"}) {
        std::tm parts{};
        if (const char *end = ::strptime(plain.c_str(), form, &parts); end && !*end) {
            const int day = parts.tm_mday;
            const std::time_t time = ::timegm(&parts);
            if (time >= 0 && parts.tm_mday == day) // not so for 30 February
                return static_cast<double>(time);
        }
    }
    throw Error("this is not a date.", "Write 2026-03-01 or 2026-03-01T14:30, in UTC.");
}

std::string date_text(double seconds) {
    const auto time = static_cast<std::time_t>(seconds);
    std::tm parts{};
    std::array<char, 32> text = {};
    std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&time, &parts));
    return text.data();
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
    for (const NamedUnit &named : byte_units)
        if (!named.is_binary && named.bytes > 1 && bytes >= static_cast<double>(named.bytes))
            unit = {.bytes = static_cast<double>(named.bytes), .name = named.name};
    return unit;
}

std::string ByteUnit::number(double amount) const {
    const double value = amount / bytes;
    return fixed(value, bytes == 1 || value == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

TimeUnit TimeUnit::for_amount(double seconds) {
    return seconds >= 7200  ? TimeUnit{3600, "h"}
           : seconds >= 600 ? TimeUnit{60, "min"}
           : seconds >= 1   ? TimeUnit{1, "s"}
                            : TimeUnit{1e-3, "ms"};
}

std::string seconds_text(double seconds) {
    const TimeUnit unit = TimeUnit::for_amount(seconds);
    return significant(seconds / unit.seconds, 3) + " " + unit.name;
}

std::string rounded_bytes(double bytes) {
    const ByteUnit unit = ByteUnit::for_amount(bytes);
    return unit.number(bytes) + " " + unit.name;
}

std::string bytes_text(std::int64_t bytes) {
    NamedUnit unit = byte_units[0];
    for (const NamedUnit &named : byte_units)
        if (named.is_binary && bytes > 0 && bytes % named.bytes == 0)
            unit = named;
    return std::to_string(bytes / unit.bytes) + " " + unit.name;
}

} // namespace radixrank
