// Shared by the tests of matrices from elsewhere.
#pragma once

#include "core/base/quantity.hpp"
#include "core/matrix/matrix_file.hpp"
#include "unit/helpers.hpp"

namespace radixrank {

inline Matrix matrix_from(const std::string &text, std::optional<int> ranks = {}) {
    const Scratch scratch;
    return read_matrix(scratch.file("m.csv", text), ranks);
}

// "3: 0>1 100, 2>0 7"
inline std::string flows_text(const Traffic &traffic) {
    return std::to_string(traffic.ranks) + ": " + join(traffic.flows, ", ", [](const Flow &flow) {
               return std::to_string(flow.from) + ">" + std::to_string(flow.to) + " " +
                      replaced(fixed(flow.bytes, 2), ".00", "");
           });
}

// The flows, or the message.
inline std::string flows_from(const std::string &text, std::optional<int> ranks = {}) {
    try {
        return flows_text(matrix_from(text, ranks).traffic);
    } catch (const Error &error) {
        return error.what();
    }
}

struct RefusedMatrix {
    std::string text;
    std::string message;
    std::optional<int> ranks = {};
};

inline void expect_all_refused(const std::vector<RefusedMatrix> &cases) {
    for (const auto &item : cases)
        EXPECT_REFUSED(matrix_from(item.text, item.ranks), item.message) << printable(item.text);
}

} // namespace radixrank
