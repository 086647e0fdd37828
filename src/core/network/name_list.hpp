// Lists of names in Slurm's notation, such as node[01-04,7]-ib,login.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

// Cuts at `separators` that stand outside brackets, and leaves out empty pieces.
std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separators);

// A list as it is written, which knows its size before it is expanded.
class NameList {
public:
    // Commas, semicolons or blanks separate the items.
    explicit NameList(std::string_view text);

    // Both count a name each time that it occurs.
    double names() const { return names_; }
    double bytes() const { return bytes_; }

    // A name that repeats is given once. Throws past the limits of NameCount.
    Words expanded() const;

private:
    struct Range {
        std::uint64_t first = 0;
        std::uint64_t last = 0;
        std::size_t digits = 0;
    };

    // Plain text, and then one of the numbers, if there are any.
    struct Piece {
        std::string text;
        std::vector<Range> ranges = {};
    };

    static Range read_range(std::string_view text);
    static Words endings_of(const Piece &piece);
    void read_item(std::string_view item);

    std::vector<std::vector<Piece>> items_;
    double names_ = 0;
    double bytes_ = 0;
};

// The size of all the lists in one file or option.
class NameCount {
public:
    static constexpr int most_names = 1 << 20;

    // Throws once they are more than most_names, or 64 MiB.
    void add(const NameList &list) { add(list.names(), list.bytes()); }
    void add(double names, double bytes);

private:
    double names_ = 0;
    double bytes_ = 0;
};

} // namespace radixrank
