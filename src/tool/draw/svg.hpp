// A small canvas that writes SVG. All text is escaped here.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

struct Point {
    double x = 0;
    double y = 0;
};

enum class Anchor { start, middle, end };

class Svg {
public:
    void box(Point corner, Point size, const std::string &fill, const std::string &stroke = "none",
             const std::string &tooltip = "");
    // A square with sharp corners.
    void cell(Point corner, double side, const std::string &fill, const std::string &tooltip);
    void line(const std::vector<Point> &points, const std::string &stroke, double width = 1);
    void area(const std::vector<Point> &points, const std::string &fill);
    void dot(Point centre, const std::string &fill);
    void text(Point at, const std::string &text, Anchor anchor = Anchor::start, int size = 12);

    std::string finish(Point size, const std::string &title) const;

    // A generous guess, since the viewer picks the font.
    static double width_of(const std::string &text, int size = 12);

private:
    std::string body_;
};

struct Rgb {
    int red;
    int green;
    int blue;

    std::string hex() const;
};

// Neighbouring indices differ clearly. Pale ones carry black text; strong ones draw lines.
Rgb pale_colour(int index);
Rgb strong_colour(int index);

} // namespace radixrank
