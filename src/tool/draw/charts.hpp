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

struct Layer {
    std::string label;
    std::string colour;
    std::vector<double> values = {}; // by rank, or by bar
};

// A column for each rank, with the first layer lowest. If there are too many, a column shows the
// one of its ranks whose first layer is largest.
std::string rank_chart(const std::string &title, const std::string &unit,
                       const std::vector<Layer> &layers);

// A bar for each name, from the top down, with the first layer on the left. One must have a length.
std::string stacked_bars(const std::string &title, const std::string &unit,
                         const std::vector<std::string> &names, const std::vector<Layer> &layers);

// The distance between the numbers on an axis of that length: 1, 2 or 5 times a power of ten.
double tick_step(double range);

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
