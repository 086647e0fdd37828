#include "tool/draw/heat_map.hpp"

#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "tool/draw/charts.hpp"
#include "tool/draw/svg.hpp"

#include <cmath>

namespace radixrank {
namespace {

constexpr int most_cells = 96;
constexpr double side = 440;
constexpr double margin = 48; // for the axes
constexpr double decades = 3;

// From pale yellow at 0 to dark red at 1.
std::string shade(double heat) {
    const auto channel = [&](double first, double middle, double last) {
        return static_cast<int>(heat < 0.5 ? first + (middle - first) * 2 * heat
                                           : middle + (last - middle) * (2 * heat - 1));
    };
    return Rgb{channel(255, 245, 120), channel(244, 140, 10), channel(205, 60, 35)}.hex();
}

void draw_nodes(Svg &svg, const Layout &layout, double slot_width) {
    const auto starts = layout.node_starts();
    for (std::size_t node = 0; starts.size() <= most_cells + 1 && node + 1 < starts.size();
         node++) {
        const double a = margin + starts[node] * slot_width;
        const double b = margin + starts[node + 1] * slot_width;
        svg.line({{a, a}, {b, a}, {b, b}, {a, b}, {a, a}}, "#17528f", 1.5);
    }
}

void draw_axes(Svg &svg, int slots, double slot_width) {
    for (int slot = 0; slot < slots; slot += std::max(static_cast<int>(tick_step(slots)), 1)) {
        const double middle = margin + (slot + 0.5) * slot_width;
        svg.text({middle, margin - 6}, std::to_string(slot), Anchor::middle);
        svg.text({margin - 4, middle + 4}, std::to_string(slot), Anchor::end);
    }
    svg.text({margin + side / 2, margin - 26}, "to slot", Anchor::middle);
    svg.text({margin - 8, margin - 26}, "from", Anchor::end);
    svg.text({margin - 8, margin - 13}, "slot", Anchor::end);
}

void draw_scale(Svg &svg, double most) {
    constexpr int steps = 20;
    for (int step = 0; step < steps; step++)
        svg.cell({margin + 110 + 11 * step, margin + side + 12}, 11, shade(step / (steps - 1.0)),
                 "");
    svg.text({margin + 104, margin + side + 22}, rounded_bytes(most / std::pow(10, decades)),
             Anchor::end);
    svg.text({margin + 336, margin + side + 22}, rounded_bytes(most));
}

} // namespace

std::vector<std::string> heat_maps(const Traffic &traffic, const Layout &layout,
                                   const std::vector<Map> &maps) {
    const int width = (layout.size() - 1) / most_cells + 1; // of a cell, in slots
    const int cells = (layout.size() - 1) / width + 1;
    std::vector<std::vector<double>> grids;
    double most = 1;
    for (const Map &map : maps) {
        const auto slots = map.slots_by_rank();
        auto &grid = grids.emplace_back(cells * cells);
        for (const Flow &flow : traffic.flows)
            if (flow.from != flow.to)
                most = std::max(most,
                                grid[slots[flow.from] / width * cells + slots[flow.to] / width] +=
                                flow.bytes);
    }
    const double step = side / cells;
    std::vector<std::string> pictures;
    for (const auto &grid : grids) {
        Svg svg;
        svg.cell({margin, margin}, side, "#f6f8fb", "");
        for (int i = 0; i < cells * cells; i++) {
            const int row = i / cells;
            const int column = i % cells;
            if (grid[i] > 0)
                svg.cell({margin + column * step, margin + row * step}, step,
                         shade(std::max(0.0, 1 + std::log10(grid[i] / most) / decades)),
                         "slot " + std::to_string(row * width) + " to " +
                             std::to_string(column * width) + ": " + rounded_bytes(grid[i]));
        }
        draw_nodes(svg, layout, step / width);
        draw_axes(svg, layout.size(), step / width);
        draw_scale(svg, most);
        pictures.push_back(
            svg.finish({margin + side + 16, margin + side + 32}, "Bytes between slots"));
    }
    return pictures;
}

} // namespace radixrank
