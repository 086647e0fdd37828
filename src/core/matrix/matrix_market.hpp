// Matrix Market files, read and written without holding their text.
#pragma once

#include "core/base/line_reader.hpp"
#include "core/matrix/traffic.hpp"

namespace radixrank {

// Looks at the first line that is not blank, and leaves it to be read.
bool is_matrix_market(LineReader &lines);

class MarketReader {
public:
    // Reads the header. If `ranks` is given, a matrix of another size is refused.
    MarketReader(LineReader &lines, std::optional<int> ranks);

    int ranks() const { return ranks_; }

    // The next entry that is not 0, as a flow's bytes; nothing at the end.
    std::optional<Flow> next();

private:
    std::optional<std::string_view> next_content();
    void read_banner(const std::vector<std::string_view> &words);
    void read_sizes(const std::vector<std::string_view> &words, std::optional<int> wanted);
    int read_index(std::string_view word) const;
    Flow read_entry(std::string_view line);

    LineReader &lines_;
    int ranks_ = 0;
    bool dense_ = false;
    bool pattern_ = false;
    bool symmetric_ = false;
    std::uint64_t promised_ = 0;
    std::uint64_t seen_ = 0;
    Flow place_;                 // of an array's next entry; it goes column by column
    std::optional<Flow> mirror_; // the other direction of a symmetric entry
};

// The whole numbers in one field of the flows. Zeros are left out.
void write_matrix_market(const Traffic &traffic, double Flow::*field, const std::string &comment,
                         const TextSink &sink);

// The lines that it writes before the size.
std::string matrix_market_head(const std::string &comment);

} // namespace radixrank
