#include "tool/draw/svg.hpp"

#include "core/base/quantity.hpp"
#include "core/base/text.hpp"

#include <array>
#include <cmath>
#include <cstdio>

namespace radixrank {
namespace {

// Bytes outside ASCII become '?': they may not be UTF-8, which would make the file unreadable.
std::string escaped(const std::string &text) {
    std::string result = printable(text);
    std::replace_if(result.begin(), result.end(), [](char c) { return (c & 0x80) != 0; }, '?');
    return markup_escaped(result);
}

std::string attribute(const std::string &name, const std::string &value) {
    return " " + name + "=\"" + value + "\"";
}

std::string pair(const std::string &first, const std::string &second, Point point) {
    return attribute(first, fixed(point.x, 1)) + attribute(second, fixed(point.y, 1));
}

std::string path(const std::vector<Point> &points) {
    return attribute(
        "points", join(points, " ", [](Point p) { return fixed(p.x, 1) + "," + fixed(p.y, 1); }));
}

// Hues a golden angle apart.
Rgb colour(int index, double lightness, double chroma) {
    const double hue = std::fmod(210 + 137.508 * index, 360) / 30;
    const auto channel = [&](double offset) {
        const double k = std::fmod(offset + hue, 12);
        return static_cast<int>(
            255 * (lightness - chroma * std::clamp(std::min(k - 3, 9 - k), -1.0, 1.0)));
    };
    return {channel(0), channel(8), channel(4)};
}

} // namespace

void Svg::box(Point corner, Point size, const std::string &fill, const std::string &stroke,
              const std::string &tooltip) {
    body_ += "<rect" + pair("x", "y", corner) + pair("width", "height", size) +
             attribute("rx", "3") + attribute("fill", fill) + attribute("stroke", stroke) +
             (tooltip.empty() ? "/>\n" : "><title>" + escaped(tooltip) + "</title></rect>\n");
}

void Svg::cell(Point corner, double side, const std::string &fill, const std::string &tooltip) {
    body_ += "<rect" + pair("x", "y", corner) + pair("width", "height", {side, side}) +
             attribute("fill", fill) +
             (tooltip.empty() ? "/>\n" : "><title>" + escaped(tooltip) + "</title></rect>\n");
}

void Svg::line(const std::vector<Point> &points, const std::string &stroke, double width) {
    body_ += "<polyline" + path(points) + attribute("fill", "none") + attribute("stroke", stroke) +
             attribute("stroke-width", fixed(width, 1)) + "/>\n";
}

void Svg::area(const std::vector<Point> &points, const std::string &fill) {
    body_ +=
        "<polygon" + path(points) + attribute("fill", fill) + attribute("opacity", "0.15") + "/>\n";
}

void Svg::dot(Point centre, const std::string &fill) {
    body_ += "<circle" + pair("cx", "cy", centre) + attribute("r", "3") + attribute("fill", fill) +
             "/>\n";
}

void Svg::text(Point at, const std::string &text, Anchor anchor, int size) {
    constexpr std::array<const char *, 3> anchors = {"start", "middle", "end"};
    body_ += "<text" + pair("x", "y", at) + attribute("font-size", std::to_string(size)) +
             attribute("text-anchor", anchors.at(static_cast<int>(anchor))) + ">" + escaped(text) +
             "</text>\n";
}

std::string Svg::finish(Point size, const std::string &title) const {
    return "<svg" + attribute("xmlns", "http://www.w3.org/2000/svg") +
           pair("width", "height", size) +
           attribute("viewBox", "0 0 " + fixed(size.x, 1) + " " + fixed(size.y, 1)) +
           attribute("font-family", "sans-serif") + ">\n<title>" + escaped(title) +
           "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n" + body_ + "</svg>\n";
}

double Svg::width_of(const std::string &text, int size) {
    return 0.6 * size * static_cast<double>(printable(text).size());
}

std::string Rgb::hex() const {
    std::array<char, 8> text{};
    std::snprintf(text.data(), text.size(), "#%06x", (red << 16 | green << 8 | blue) & 0xffffff);
    return text.data();
}

Rgb pale_colour(int index) { return colour(index, index / 8 % 2 == 0 ? 0.8 : 0.68, 0.17); }

Rgb strong_colour(int index) { return colour(index, index / 8 % 2 == 0 ? 0.45 : 0.3, 0.3); }

} // namespace radixrank
