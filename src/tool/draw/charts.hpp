// Charts of measurements, as SVG.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

// A value with the range around it.
struct ValueRange {
    double value = 0;
    double low = 0;
    double high = 0;
};

struct Bar {
    std::string label;
    ValueRange ratio;
    bool highlighted = false;
};

// Bars that start at a ratio of 1, with whiskers.
std::string ratio_chart(const std::string &title, const std::string &axis,
                        const std::vector<Bar> &bars);

struct Curve {
    std::string label;
    std::vector<ValueRange> values; // one for each size
};

struct Panel {
    std::string title;
    std::vector<Curve> curves; // the same labels in every panel
};

// Two panels to a row, which share a logarithmic axis of bandwidth.
std::string bandwidth_chart(const std::string &title, const std::vector<std::string> &sizes,
                            const std::vector<Panel> &panels);

} // namespace radixrank
