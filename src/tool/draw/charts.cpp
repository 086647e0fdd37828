#include "tool/draw/charts.hpp"

#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "tool/draw/svg.hpp"
#include "tool/draw/table.hpp"

#include <cmath>

namespace radixrank {
namespace {

const char *const grid = "#dddddd";

constexpr Point panel_size = {380, 220};

// The powers of ten around the panels' values.
std::pair<int, int> decades_around(const std::vector<Panel> &panels, std::size_t first) {
    double low = HUGE_VAL;
    double high = 0;
    for (std::size_t i = first; i < std::min(first + 2, panels.size()); i++)
        for (const auto &curve : panels[i].curves)
            for (const auto &spread : curve.values) {
                low = std::min({low, spread.low, spread.value});
                high = std::max({high, spread.high, spread.value});
            }
    return {static_cast<int>(std::floor(std::log10(low))),
            static_cast<int>(std::floor(std::log10(high))) + 1};
}

void draw_panel(Svg &svg, Point corner, const Panel &panel, const std::vector<std::string> &sizes,
                std::pair<int, int> range) {
    const auto x = [&](int index) {
        return corner.x + panel_size.x * (index + 0.5) / count_of(sizes);
    };
    const auto y = [&](double value) {
        return corner.y +
               panel_size.y * (range.second - std::log10(value)) / (range.second - range.first);
    };
    svg.text({corner.x, corner.y - 8}, panel.title);
    for (int decade = range.first; decade <= range.second; decade++) {
        const double value = std::pow(10, decade);
        svg.line({{corner.x, y(value)}, {corner.x + panel_size.x, y(value)}}, grid);
        svg.text({corner.x - 6, y(value) + 4}, significant(value, 1), Anchor::end, 11);
    }
    for (int i = 0; i < count_of(sizes); i += 1 + count_of(sizes) / 8)
        svg.text({x(i), corner.y + panel_size.y + 16}, sizes[i], Anchor::middle, 11);
    for (int c = 0; c < count_of(panel.curves); c++) {
        const std::string colour = strong_colour(c).hex();
        std::vector<Point> middle;
        std::vector<Point> band;
        for (int i = 0; i < count_of(sizes); i++) {
            const ValueRange &spread = panel.curves[c].values[i];
            middle.push_back({x(i), y(spread.value)});
            band.push_back({x(i), y(spread.low)});
            band.insert(band.begin(), {x(i), y(spread.high)});
            svg.dot(middle.back(), colour);
        }
        svg.area(band, colour);
        svg.line(middle, colour, 1.5);
    }
}

std::string tick_label(double value, double range) {
    const int decimals = -static_cast<int>(std::floor(std::log10(tick_step(range))));
    return with_commas(fixed(value, std::max(decimals, 0)));
}

void draw_legend(Svg &svg, double left, const std::vector<Layer> &layers) {
    for (int i = 0; i < count_of(layers); i++) {
        svg.cell({left + 120 * i, 6}, 12, layers[i].colour, "");
        svg.text({left + 120 * i + 18, 16}, layers[i].label);
    }
}

} // namespace

double tick_step(double range) {
    const double power = std::pow(10, std::floor(std::log10(range / 6)));
    for (const double factor : {1, 2, 5})
        if (range / (factor * power) <= 8)
            return factor * power;
    return 10 * power;
}

std::string rank_chart(const std::string &title, const std::string &unit,
                       const std::vector<Layer> &layers) {
    static constexpr Point corner = {56, 34};
    static constexpr Point size = {740, 220};
    constexpr int most_columns = 256;
    const std::vector<double> &first = layers.front().values;
    const int ranks = count_of(first);
    const int width = (ranks - 1) / most_columns + 1; // of a column, in ranks
    double top = 0;
    for (const Layer &layer : layers)
        top += layer.values.front();
    const auto x = [&](double rank) { return corner.x + size.x * rank / ranks; };
    const auto y = [&](double value) { return corner.y + size.y * (1 - value / top); };
    Svg svg;
    for (int tick = 0; tick * tick_step(top) <= top; tick++) {
        const double value = tick * tick_step(top);
        svg.line({{corner.x - 4, y(value)}, {x(ranks), y(value)}}, grid);
        svg.text({corner.x - 8, y(value) + 4}, tick_label(value, top), Anchor::end);
    }
    for (int start = 0; start < ranks; start += width) {
        const int end = std::min(start + width, ranks);
        const auto rank =
            std::max_element(first.begin() + start, first.begin() + end) - first.begin();
        double below = 0;
        for (int i = 0; i < count_of(layers); i++) {
            const double value = layers[i].values[rank];
            svg.box({x(start), y(below + value)}, {0.9 * (x(end) - x(start)), y(0) - y(value)},
                    layers[i].colour, "none",
                    "rank " + std::to_string(rank) + ": " + significant(value, 3) + " " + unit +
                        " " + layers[i].label);
            below += value;
        }
    }
    for (int rank = 0; rank < ranks; rank += std::max(static_cast<int>(tick_step(ranks)), 1))
        svg.text({x(rank + 0.45), y(0) + 16}, std::to_string(rank), Anchor::middle);
    svg.text({x(ranks / 2.0), y(0) + 34}, "rank", Anchor::middle);
    svg.text({corner.x - 8, 16}, unit, Anchor::end);
    draw_legend(svg, corner.x, layers);
    return svg.finish({x(ranks) + 16, y(0) + 42}, title);
}

std::string stacked_bars(const std::string &title, const std::string &unit,
                         const std::vector<std::string> &names, const std::vector<Layer> &layers) {
    static constexpr Point corner = {170, 30};
    static constexpr Point row = {620, 24};
    std::vector<double> lengths(names.size());
    for (const Layer &layer : layers)
        for (int bar = 0; bar < count_of(names); bar++)
            lengths[bar] += layer.values[bar];
    const double longest = *std::max_element(lengths.begin(), lengths.end());
    const auto x = [&](double value) { return corner.x + row.x * value / longest; };
    const double bottom = corner.y + row.y * count_of(names);
    Svg svg;
    for (int tick = 0; tick * tick_step(longest) <= longest; tick++) {
        const double value = tick * tick_step(longest);
        svg.line({{x(value), corner.y}, {x(value), bottom}}, grid);
        svg.text({x(value), bottom + 16}, tick_label(value, longest), Anchor::middle);
    }
    for (int bar = 0; bar < count_of(names); bar++) {
        const double top = corner.y + row.y * bar;
        svg.text({corner.x - 8, top + 16}, names[bar], Anchor::end);
        double start = 0;
        for (const Layer &layer : layers) {
            const double value = layer.values[bar];
            if (value > 0)
                svg.box({x(start), top + 3}, {x(value) - x(0), row.y - 6}, layer.colour, "none",
                        names[bar] + ", " + layer.label + ": " + significant(value, 3) + " " +
                            unit);
            start += value;
        }
    }
    svg.text({x(longest / 2), bottom + 34}, unit, Anchor::middle);
    draw_legend(svg, corner.x, layers);
    return svg.finish({x(longest) + 40, bottom + 42}, title);
}

std::string ratio_chart(const std::string &title, const std::string &axis,
                        const std::vector<Bar> &bars) {
    constexpr double top = 44;
    constexpr double row = 26;
    constexpr double plot = 480;
    double left = 0;
    double low = 0.95;
    double high = 1.05;
    for (const auto &bar : bars) {
        left = std::max(left, Svg::width_of(bar.label) + 20);
        low = std::min(low, bar.ratio.low);
        // Two noisy runs give an enormous interval, which must not flatten all other bars.
        high = std::max(high, std::min(bar.ratio.high, 2 * bar.ratio.value));
    }
    const double step = tick_step(high - low);
    low = step * std::floor(low / step);
    high = step * std::ceil(high / step);
    const auto x = [&](double ratio) {
        return left + plot * (std::min(ratio, high) - low) / (high - low);
    };
    const double bottom = top + row * count_of(bars);

    Svg svg;
    svg.text({12, 24}, title, Anchor::start, 14);
    for (int tick = 0; low + tick * step < high + step / 2; tick++) {
        const double ratio = low + tick * step;
        svg.line({{x(ratio), top}, {x(ratio), bottom}}, grid);
        svg.text({x(ratio), bottom + 16}, fixed(ratio, 2), Anchor::middle, 11);
    }
    for (int i = 0; i < count_of(bars); i++) {
        const ValueRange &ratio = bars[i].ratio;
        const double y = top + row * (i + 0.5);
        svg.text({left - 8, y + 4}, bars[i].label, Anchor::end);
        svg.box({std::min(x(1), x(ratio.value)), y - 8}, {std::abs(x(ratio.value) - x(1)), 16},
                bars[i].highlighted ? "#3c9d5b" : "#a9bfd6");
        svg.line({{x(ratio.low), y}, {x(ratio.high), y}}, "black");
        svg.dot({x(ratio.value), y}, "black");
        svg.text({left + plot + 12, y + 4}, fixed(ratio.value, 2) + "x");
    }
    svg.line({{x(1), top}, {x(1), bottom}}, "black");
    svg.text({left + plot / 2, bottom + 36}, axis, Anchor::middle);
    return svg.finish({std::max(left + plot + 70, Svg::width_of(title, 14) + 24), bottom + 50},
                      title);
}

std::string bandwidth_chart(const std::string &title, const std::vector<std::string> &sizes,
                            const std::vector<Panel> &panels) {
    constexpr Point cell = {panel_size.x + 70, panel_size.y + 60};
    Svg svg;
    svg.text({12, 24}, title, Anchor::start, 14);
    for (std::size_t i = 0; i < panels.size(); i++) {
        const std::size_t row = i / 2;
        const Point corner = {60 + cell.x * static_cast<double>(i % 2),
                              64 + cell.y * static_cast<double>(row)};
        draw_panel(svg, corner, panels[i], sizes, decades_around(panels, 2 * row));
    }
    double legend = 0;
    const auto &curves = panels.front().curves;
    for (int c = 0; c < count_of(curves); c++) {
        const Point at = {2 * cell.x + 10, 70.0 + 18 * c};
        svg.line({at, {at.x + 20, at.y}}, strong_colour(c).hex(), 3);
        svg.text({at.x + 26, at.y + 4}, curves[c].label);
        legend = std::max(legend, Svg::width_of(curves[c].label));
    }
    const int rows = (count_of(panels) + 1) / 2;
    return svg.finish(
        {2 * cell.x + 50 + legend, std::max(40 + cell.y * rows, 80.0 + 18 * count_of(curves))},
        title);
}

} // namespace radixrank
