#include "core/recording/channel_file.hpp"

#include "core/base/file.hpp"
#include "core/recording/recording_matrices.hpp"

#include <climits>

namespace radixrank {
namespace {

std::string whole_field(double value) {
    return "," + std::to_string(static_cast<std::uint64_t>(value));
}

std::string moment_fields(Moment moment) {
    return moment.is_known() ? whole_field(moment.order) + whole_field(1e9 * moment.computed)
                             : ",,";
}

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

std::string channel_file_text(const std::vector<ChannelEnd> &ends) {
    std::string text = channel_file_head;
    for (const ChannelEnd &end : ends) {
        const std::string name =
            join(Words{std::to_string(end.rank), std::to_string(end.communicator), end.call,
                       end.peer == ChannelEnd::no_peer ? "" : std::to_string(end.peer)},
                 ",");
        int number = 0;
        for (const Stretch &stretch : end.stretches)
            text += name + whole_field(number++) + whole_field(stretch.calls) +
                    whole_field(stretch.bytes) + (stretch.is_root ? ",1" : ",0") +
                    moment_fields(stretch.start) + moment_fields(stretch.finish) + "\n";
    }
    return text;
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
