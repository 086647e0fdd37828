// The command that applies the advice.
#include "core/base/text.hpp"
#include "tool/reports/advice_report.hpp"

namespace radixrank {
namespace {

const char *const usual_map_file = "advised.map";

// Empty if there is none that can be shown on one line of a terminal.
std::string recorded_launch_line(const Recording &recording) {
    const std::string line = recording.job ? recording.job->launch_line : "";
    return controls_escaped(line) == line ? line : "";
}

std::string launch_line_of(const Recording &recording) {
    if (std::string line = recorded_launch_line(recording); !line.empty())
        return line;
    Words words = {"mpiexec", "-n", std::to_string(recording.ranks())};
    const auto &job = recording.job;
    const auto is_plain = [](const std::string &word) { return printable(word) == word; };
    if (job && !job->identity.command.empty() &&
        std::all_of(job->identity.command.begin(), job->identity.command.end(), is_plain))
        words.insert(words.end(), job->identity.command.begin(), job->identity.command.end());
    else
        words.push_back("./" + (job ? printable(job->identity.program) : "app"));
    return shell_line(words);
}

} // namespace

std::string AdviceReport::order_value(const Candidate &candidate) const {
    if (candidate.kind != Candidate::Kind::map)
        return candidate.is_portable() ? candidate.order_text : "none";
    return &candidate == &advice.best() && !request.map_file.empty() ? "file:" + request.map_file
                                                                     : "auto";
}

std::string AdviceReport::command_for(const Candidate &candidate) const {
    if (candidate.kind == Candidate::Kind::launcher)
        return "";
    std::string order = order_value(candidate);
    std::string first;
    if (order == "auto" && !request.repeat.empty()) {
        first = shell_line({request.radixrank, "advise", request.profile}) + " " +
                shell_line(request.repeat) + " --output " + usual_map_file + " >/dev/null && ";
        order = std::string("file:") + usual_map_file;
    }
    Words words = {request.radixrank, "run", "--order", order};
    if (order == "auto") {
        words.insert(words.end(), {"--profile", request.profile});
        words.insert(words.end(), request.settings.begin(), request.settings.end());
    }
    // Level numbers need their hierarchy. Other orders do better to find the next job's switches.
    const Layout &layout = target.launch.layout;
    const bool fixes_levels =
        layout.regular() && (candidate.order || switch_levels(layout.levels()) == 0);
    if (!starts_with(order, "file:") &&
        (fixes_levels || (request.own_hierarchy && !candidate.order)))
        words.insert(words.end(), {"--hierarchy", describe(candidate.levels)});
    return first + shell_line(words) + " -- " + launch_line_of(recording);
}

std::string AdviceReport::command_heading() const {
    return !recorded_launch_line(recording).empty()
               ? "To follow the advice:"
               : "To follow the advice, with your own launch line after the --:";
}

std::string AdviceReport::portable_offer() const {
    const Candidate *portable = advice.portable();
    if (!portable)
        return "";
    return "An order that needs neither a map nor the recording is nearly as good, at " +
           percent_text(advice.share_of_default(*portable)) + "% of the default's time:";
}

} // namespace radixrank
