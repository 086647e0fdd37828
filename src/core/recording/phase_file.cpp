#include "core/recording/phase_file.hpp"

#include "core/base/file.hpp"
#include "core/recording/recording_matrices.hpp"

#include <array>

namespace radixrank {

std::string phase_file_text(const std::vector<Traffic> &by_phase) {
    const auto whole_text = [](double value) {
        return std::to_string(static_cast<std::uint64_t>(value));
    };
    std::string text = phase_file_head;
    for (int phase = 0; phase < count_of(by_phase); phase++)
        for (const Flow &flow : by_phase[phase].flows)
            text += join(std::array{phase, flow.from, flow.to}, ",") + "," +
                    whole_text(flow.bytes) + "," + whole_text(flow.messages) + "\n";
    return text;
}

void read_phase_flows(std::string_view text, const std::string &path,
                      std::vector<Traffic> &by_phase) {
    each_line(text, path, [&](std::string_view line, int number) {
        if (number == 1)
            return;
        const auto next = [&](std::uint64_t limit) {
            const auto value = parse_unsigned(take(line, ","), limit);
            if (!value)
                throw Error("this is not a phase, two ranks, bytes and messages.", record_again);
            return *value;
        };
        Traffic &traffic = by_phase[next(by_phase.size() - 1)];
        Flow &flow = traffic.flows.emplace_back();
        flow.from = static_cast<int>(next(traffic.ranks - 1));
        flow.to = static_cast<int>(next(traffic.ranks - 1));
        flow.bytes = static_cast<double>(next(UINT64_MAX));
        flow.messages = static_cast<double>(next(UINT64_MAX));
    });
}

} // namespace radixrank
