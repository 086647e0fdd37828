// What was read from a matrix file, as `map` and `advise` have it in their JSON.
#pragma once

#include "core/base/json.hpp"
#include "core/matrix/matrix.hpp"

namespace radixrank {

inline Json summary_json(const std::optional<MatrixSummary> &summary) {
    if (!summary)
        return nullptr;
    return {{"form", summary->form},           {"ranks", summary->ranks},
            {"pairs", summary->pairs},         {"bytes", summary->bytes},
            {"estimated", summary->estimated}, {"notes", summary->notes}};
}

} // namespace radixrank
