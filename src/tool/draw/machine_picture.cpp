#include "tool/draw/machine_picture.hpp"

#include "core/base/text.hpp"
#include "tool/draw/svg.hpp"

namespace radixrank {
namespace {

constexpr int slots_per_row = 16;

// The end of the slots from `first` that lie in the same member of `level`.
int member_end(const MachinePicture &picture, int first, int level) {
    int end = first + 1;
    while (end < picture.shown && picture.placement.layout.shared_levels(first, end) > level)
        end++;
    return end;
}

std::string label_of(const MachinePicture &picture, int slot, int level) {
    const auto &hosts = picture.hosts;
    if (!hosts.empty() && level == node_level(picture.placement.layout.levels())) {
        const auto end = hosts.begin() + member_end(picture, slot, level);
        if (std::all_of(hosts.begin() + slot, end,
                        [&](const auto &h) { return h == hosts[slot]; }) &&
            std::count(hosts.begin(), hosts.end(), hosts[slot]) == end - hosts.begin() - slot)
            return printable(hosts[slot]);
    }
    const std::string &name = picture.placement.layout.levels()[level].name;
    const std::string digit = std::to_string(picture.placement.layout.digits(level)[slot]);
    return name.empty() ? "level" + std::to_string(level) + " " + digit
                        : printable(name) + " " + digit;
}

std::string omitted(const MachinePicture &picture) {
    const int rest = picture.placement.layout.size() - picture.shown;
    return rest == 0 ? "" : "... and " + counted(rest, "more slot");
}

// Lays members out in rows, each as wide as its children need. Without a canvas it only measures.
class BoxDrawer {
public:
    explicit BoxDrawer(const MachinePicture &picture)
        : picture_(picture),
          cell_{std::max(30.0, 10 + Svg::width_of(std::to_string(picture.placement.layout.size()))),
                24} {}

    // Draws the members of `level` among the slots from `first` to `end`; returns their size.
    Point members(Svg *svg, Point corner, int level, int first, int end) const {
        const bool leaves = level + 1 == picture_.placement.layout.depth();
        const double gap = leaves ? 2 : 6;
        std::vector<int> starts = {first};
        Point largest = leaves ? cell_ : Point();
        while (starts.back() < end) {
            const int next = member_end(picture_, starts.back(), level);
            const Point size = leaves ? cell_ : member(nullptr, {}, level, starts.back(), next);
            largest = {std::max(largest.x, size.x), std::max(largest.y, size.y)};
            starts.push_back(next);
        }
        const int count = count_of(starts) - 1;
        const int fitting =
            leaves ? slots_per_row : std::max(1, static_cast<int>(1100 / largest.x));
        const int rows = (count + fitting - 1) / fitting;
        const int columns = (count + rows - 1) / rows;
        for (int i = 0; svg && i < count; i++) {
            const int row = i / columns;
            const Point at = {corner.x + (i % columns) * (largest.x + gap),
                              corner.y + row * (largest.y + gap)};
            if (leaves)
                slot(*svg, at, starts[i]);
            else
                member(svg, at, level, starts[i], starts[i + 1]);
        }
        return {columns * (largest.x + gap) - gap, rows * (largest.y + gap) - gap};
    }

private:
    Point member(Svg *svg, Point corner, int level, int first, int end) const {
        const std::string label = label_of(picture_, first, level);
        const Point inside = members(nullptr, {}, level + 1, first, end);
        const Point size = {std::max(inside.x, Svg::width_of(label, 11)) + 12, inside.y + 24};
        if (svg) {
            svg->box(corner, size, level % 2 == 0 ? "#f2f2f2" : "white", "#999999");
            svg->text({corner.x + 6, corner.y + 13}, label, Anchor::start, 11);
            members(svg, {corner.x + 6, corner.y + 18}, level + 1, first, end);
        }
        return size;
    }

    void slot(Svg &svg, Point corner, int slot) const {
        const int rank = picture_.placement.map.ranks_by_slot()[slot];
        const int group = rank / picture_.group_size;
        svg.box(corner, cell_, pale_colour(group).hex(), group == 0 ? "black" : "none",
                "rank " + std::to_string(rank) + ", group " + std::to_string(group) + ", slot " +
                    std::to_string(slot) +
                    (picture_.cores.empty() ? "" : ", cores " + picture_.cores[slot]));
        svg.text({corner.x + cell_.x / 2, corner.y + 16}, std::to_string(rank), Anchor::middle);
    }

    const MachinePicture &picture_;
    Point cell_;
};

std::string terminal_cell(int rank, int group, std::size_t width, bool colour) {
    std::string text = std::to_string(rank);
    text.insert(0, width + 1 - text.size(), ' ');
    if (!colour)
        return text + static_cast<char>('a' + group % 26);
    // The 256-colour cube, which more terminals have than true colour.
    const Rgb rgb = pale_colour(group);
    const auto step = [](int channel) { return std::max(0, (channel - 35) / 40); };
    const int code = 16 + 36 * step(rgb.red) + 6 * step(rgb.green) + step(rgb.blue);
    return "\x1b[30;48;5;" + std::to_string(code) + "m" + text + " \x1b[0m";
}

} // namespace

std::string MachinePicture::terminal(bool colour) const {
    const Layout &layout = placement.layout;
    const int outer = layout.depth() - 1;
    const std::size_t width = std::to_string(layout.size() - 1).size();
    std::vector<std::vector<std::string>> rows; // a label per outer level, then the cells
    std::vector<std::size_t> widths(outer);
    for (int slot = 0, in_row = 0; slot < shown; slot++, in_row++) {
        const int shared = slot == 0 ? 0 : layout.shared_levels(slot - 1, slot);
        if (slot == 0 || shared < outer || in_row == slots_per_row) {
            in_row = 0;
            auto &row = rows.emplace_back(outer + 1);
            for (int level = shared; level < outer; level++) {
                row[level] = label_of(*this, slot, level);
                widths[level] = std::max(widths[level], row[level].size());
            }
        }
        const int rank = placement.map.ranks_by_slot()[slot];
        rows.back().back() += terminal_cell(rank, rank / group_size, width, colour);
    }
    std::string text = title + "\n\n";
    for (const auto &row : rows) {
        for (int level = 0; level < outer; level++)
            text += row[level] + std::string(widths[level] + 2 - row[level].size(), ' ');
        text += "|" + row.back() + "\n";
    }
    return shown == layout.size() ? text : text + omitted(*this) + "\n";
}

std::string MachinePicture::svg() const {
    const std::string legend = "Each cell is a slot, with its rank. A colour is a group of " +
                               counted(group_size, "consecutive rank") + "; the first is outlined.";
    Svg canvas;
    canvas.text({12, 22}, title, Anchor::start, 14);
    canvas.text({12, 40}, legend, Anchor::start, 11);
    const Point size = BoxDrawer(*this).members(&canvas, {12, 52}, 0, 0, shown);
    canvas.text({12, size.y + 68}, omitted(*this));
    const double width = std::max({size.x, Svg::width_of(title, 14), Svg::width_of(legend, 11)});
    return canvas.finish({width + 24, size.y + 76}, title);
}

} // namespace radixrank
