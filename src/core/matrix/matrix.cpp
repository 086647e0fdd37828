#include "core/matrix/matrix.hpp"

#include "core/base/error.hpp"
#include "core/base/quantity.hpp"

namespace radixrank {

std::string MatrixSummary::text() const {
    const std::string exact = fixed(bytes, bytes > 0 && bytes < 1 ? 3 : 0) + " bytes";
    Words parts = {"Read " + form + ": " + counted(ranks, "rank") + ", " +
                   (estimated ? "a sample of " : "") + counted(pairs, "pair") + ", " +
                   (estimated      ? "about " + rounded_bytes(bytes)
                    : bytes < 1000 ? exact
                                   : exact + " (" + rounded_bytes(bytes) + ")")};
    parts.insert(parts.end(), notes.begin(), notes.end());
    return join(parts, "; ") + ".";
}

MatrixSummary MatrixSummary::of(const Traffic &traffic, const std::string &form,
                                const Words &notes) {
    return {.form = form,
            .notes = notes,
            .ranks = traffic.ranks,
            .pairs = static_cast<std::int64_t>(traffic.flows.size()),
            .bytes = traffic.bytes(),
            .estimated = traffic.estimated};
}

double parse_amount(std::string_view text) {
    if (const auto whole = parse_unsigned(text, UINT64_MAX))
        return static_cast<double>(*whole);
    const auto value = parse_number(text);
    if (!value)
        throw Error(text.empty() ? "an entry is missing." : quote(text) + " is not a number.",
                    "Write the bytes sent, or 0 for none.");
    if (*value < 0 || *value > largest_amount)
        throw Error(quote(text) + (*value < 0 ? " is negative." : " is too large."),
                    "Write the bytes sent, from 0 to 1e24.");
    return *value;
}

void check_matrix_size(int ranks, std::optional<int> wanted) {
    if (wanted && ranks != *wanted)
        throw Error("the matrix is of " + counted(ranks, "rank") + ", but there are " +
                        counted(*wanted, "slot") + ".",
                    "Use a matrix and a hierarchy of the same size.");
}

} // namespace radixrank
