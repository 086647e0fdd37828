#include "cli/launch_options.hpp"
#include "core/base/json.hpp"
#include "tool/doctor/diagnosis.hpp"

#include <array>

namespace radixrank {
namespace {

int run_doctor(const Arguments &arguments) {
    const std::string library = library_path(arguments);
    const std::string family = family_of_build(library);
    std::vector<Finding> findings = {examine_build(library), examine_hardware()};
    for (const auto &finding : examine_settings())
        findings.push_back(finding);
    if (arguments.has("program"))
        findings.push_back(examine_program(arguments.text("program"), family));
    if (!arguments.launch_line.empty())
        findings.push_back(examine_launch(launch_setup_from(arguments)));

    constexpr std::array<const char *, 3> statuses = {"ok", "note", "problem"};
    bool sound = true;
    std::string text;
    Json items = Json::array();
    for (const auto &finding : findings) {
        const std::string status = statuses.at(static_cast<int>(finding.status));
        sound = sound && finding.status != Finding::Status::problem;
        items.push_back({{"subject", finding.subject}, {"status", status}, {"text", finding.text}});
        text += (status + "        ").substr(0, 9) +
                (finding.subject + "          ").substr(0, 10) +
                replaced(finding.text, "\n", "\n" + std::string(19, ' ')) + "\n";
    }
    print(arguments.has("--json") ? document({{"mpi", family}, {"ok", sound}, {"findings", items}})
                                  : text);
    return sound ? 0 : 1;
}

} // namespace

Command doctor_command() {
    return {
        "doctor",
        "check this build, this node, the settings and a program",
        "[PROGRAM] [OPTION...] [-- LAUNCH LINE]",
        "Says which MPI this build serves, what hwloc finds on this node, and which settings are "
        "in "
        "force. Given a program, it checks without running it that the library can reach its MPI. "
        "Given a launch line, it runs it once to be sure.\nThe exit status is 1 if it finds a "
        "problem.",
        std::vector<Option>{{"program", "PROGRAM", "the binary that the launcher starts"},
                            {"--timeout", "TIME", "end the launch line after this long"},
                            {"--json", "", "print JSON"}} +
            setting_options({}),
        {{"Can the library reach this program?", "radixrank doctor ./app"},
         {"And this one, which loads MPI at run time?",
          "radixrank doctor -- mpiexec -n 2 python3 app.py"}},
        run_doctor};
}

} // namespace radixrank
