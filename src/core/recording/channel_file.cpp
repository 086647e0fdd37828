#include "core/recording/channel_file.hpp"

#include "core/recording/recording_matrices.hpp"

#include <array>
#include <charconv>
#include <climits>

namespace radixrank {
namespace {

// A recording has millions of fields, too many to make a string of each.
class Line {
public:
    void add(double value) {
        end_ = std::to_chars(end_, &text_.back(), static_cast<std::uint64_t>(value)).ptr;
        add_empty();
    }

    void add(std::string_view name) {
        end_ += name.copy(end_, longest_name);
        add_empty();
    }

    void add(Moment moment) {
        if (moment.is_known()) {
            add(moment.order);
            add(1e9 * moment.computed);
        } else {
            add_empty();
            add_empty();
        }
    }

    void add_empty() { *end_++ = ','; }

    std::string_view finish() {
        end_[-1] = '\n';
        return {text_.data(), static_cast<std::size_t>(end_ - text_.data())};
    }

private:
    static constexpr std::size_t longest_name = 64;

    std::array<char, 320> text_; // for a name, and 11 numbers of up to 20 digits
    char *end_ = text_.data();
};

[[noreturn]] void refuse_stretch() {
    throw Error("this is not a stretch of one of the recording's channels.", record_again);
}

template <class Number>
Number take_field(std::string_view &line, std::uint64_t limit) {
    const auto value = parse_unsigned(take(line, ","), limit);
    if (!value)
        refuse_stretch();
    return static_cast<Number>(*value);
}

// -1 for an empty field.
int take_optional_field(std::string_view &line, int limit) {
    if (!starts_with(line, ","))
        return take_field<int>(line, limit);
    line.remove_prefix(1);
    return -1;
}

Moment take_moment(std::string_view &line) {
    const int order = take_optional_field(line, INT_MAX);
    return {.order = order,
            .computed = order < 0 ? 0 : 1e-9 * take_field<double>(line, UINT64_MAX)};
}

} // namespace

void write_channels(const std::vector<ChannelEnd> &ends, const TextSink &sink) {
    std::string text = channel_file_head;
    for (const ChannelEnd &end : ends) {
        int number = 0;
        for (const Stretch &stretch : end.stretches) {
            Line line;
            line.add(end.rank);
            line.add(static_cast<double>(end.communicator));
            line.add(end.call);
            end.peer == ChannelEnd::no_peer ? line.add_empty() : line.add(end.peer);
            line.add(number++);
            line.add(stretch.calls);
            line.add(stretch.bytes);
            line.add(stretch.is_root ? 1 : 0);
            line.add(stretch.start);
            line.add(stretch.finish);
            text += line.finish();
        }
        if (text.size() >= mebibyte / 4) {
            sink(text);
            text.clear();
        }
    }
    sink(text);
}

std::vector<ChannelEnd> read_channels(std::string_view text, const std::string &path,
                                      const Recording &recording) {
    std::vector<ChannelEnd> ends;
    each_line(text, path, [&](std::string_view line, int number) {
        if (number == 1)
            return;
        ChannelEnd end{.rank = take_field<int>(line, recording.ranks() - 1),
                       .communicator = take_field<std::uint64_t>(line, INT_MAX),
                       .call = std::string(take(line, ",")),
                       .peer = take_optional_field(line, recording.ranks() - 1)};
        const bool is_sound = end.is_collective()
                                  ? end.communicator < recording.communicators.size()
                                  : end.peer >= 0 || end.call == ChannelEnd::receiving;
        if (take_field<int>(line, most_stretches - 1) == 0)
            ends.push_back(std::move(end));
        const Stretch stretch{.calls = take_field<double>(line, UINT64_MAX),
                              .bytes = take_field<double>(line, UINT64_MAX),
                              .is_root = take_field<bool>(line, 1),
                              .start = take_moment(line),
                              .finish = take_moment(line)};
        const bool finishes_early =
            stretch.finish.is_known() && stretch.finish.order <= stretch.start.order;
        if (!is_sound || ends.empty() || stretch.calls < 1 || !stretch.start.is_known() ||
            finishes_early)
            refuse_stretch();
        ends.back().stretches.push_back(stretch);
    });
    return ends;
}

} // namespace radixrank
