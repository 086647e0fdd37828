// What every reader of a matrix from elsewhere gives, and the checks that they share.
#pragma once

#include "core/base/text.hpp"
#include "core/matrix/traffic.hpp"

namespace radixrank {

// How a file was understood, for the user to check.
struct MatrixSummary {
    static MatrixSummary of(const Traffic &traffic, const std::string &form,
                            const Words &notes = {});

    // "Read a table: 4 ranks, 6 pairs, 700 bytes; totals left out."
    std::string text() const;

    std::string form; // "a table", "a list of pairs"
    Words notes;
    int ranks = 0;
    std::int64_t pairs = 0; // that have traffic
    double bytes = 0;
    bool estimated = false; // those two are of a sample
};

struct Matrix {
    MatrixSummary summary() const { return MatrixSummary::of(traffic, form, notes); }

    Traffic traffic;
    std::string form;
    Words notes = {};
    std::string checksum = {}; // of the text
};

constexpr double largest_amount = 1e24;

// An entry of any matrix: a number from 0 to largest_amount.
double parse_amount(std::string_view text);

// Throws if `wanted` is given and differs.
void check_matrix_size(int ranks, std::optional<int> wanted);

} // namespace radixrank
