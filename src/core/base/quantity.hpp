// Numbers with fractions and units, read and written the same in every locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace radixrank {

// A finite number; Fortran's 1.5D+02 too.
std::optional<double> parse_number(std::string_view text);

// "90", "90s", "15m", "2h" or Slurm's "[H:]MM:SS", as seconds above 0.
double parse_duration(std::string_view text);

// The bytes in one "B", "kB" (1000), "KiB" (1024), "MBytes" and so on, in any letter case.
std::optional<double> bytes_in_unit(std::string_view word);

// "4096", "4MiB" or "64K", which is short for 64 KiB, as bytes above 0.
std::int64_t parse_bytes(std::string_view text);

// "2026-03-01" or "2026-03-01T14:30:00", in UTC, as seconds since 1970.
double parse_date(const std::string &text);
std::string date_text(double seconds); // "2026-03-01T14:30:00Z"

std::string fixed(double value, int decimals);
std::string significant(double value, int digits);
std::string bytes_text(std::int64_t bytes);

// The unit in which a length of time reads best.
struct TimeUnit {
    static TimeUnit for_amount(double seconds);

    double seconds;
    const char *name;
};

// The power of 1000 in which an amount of bytes reads best.
struct ByteUnit {
    static ByteUnit for_amount(double bytes);

    // Three digits of `amount` in this unit, but no more than two decimals.
    std::string number(double amount) const;

    double bytes;
    std::string name;
};

// "350 ms", "3.29 s" or "1.5 h"
std::string seconds_text(double seconds);

// "3.52 TB"
std::string rounded_bytes(double bytes);

} // namespace radixrank
