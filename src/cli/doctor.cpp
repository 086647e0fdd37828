#include "cli/launch_options.hpp"

#include "tool/doctor/diagnosis.hpp"
#include "tool/doctor/launch_check.hpp"

namespace radixrank {
namespace {

int run_doctor(const Arguments &arguments) {
    const Installation installation(library_path(arguments));
    std::vector<Finding> findings = {installation.examine(), examine_hardware()};
    for (const auto &finding : examine_settings())
        findings.push_back(finding);
    if (arguments.has("program"))
        findings.push_back(examine_program(arguments.text("program"), installation));
    if (!arguments.launch_line.empty())
        for (const auto &finding : examine_launch(launch_setup_from(arguments)))
            findings.push_back(finding);

    Words abis;
    for (const rr_abi abi : installation.abis())
        abis.emplace_back(rr_abi_name(abi));
    print(arguments.has("--json") ? findings_json(findings, abis) : findings_text(findings));
    return has_problem(findings) ? 1 : 0;
}

} // namespace

Command doctor_command() {
    return {.name = "doctor",
            .summary = "check this build, this node, the settings and a program",
            .usage = "[PROGRAM] [OPTION...] [-- LAUNCH LINE]",
            .description =
                "Says which MPIs this build serves, what hwloc finds on this node, and "
                "which settings are in force. Given a program, it checks without "
                "running it that the library can reach its MPI. Given a launch line, it "
                "runs it once and draws where its ranks were. It warns of shared cores, unbound "
                "ranks, ranks across NUMA domains, far GPUs and network cards, and idle GPUs.\nThe "
                "exit status is 1 if it finds a problem; a warning is none.",
            .options =
                std::vector<Option>{{"program", "PROGRAM", "the binary that the launcher starts"},
                                    {"--timeout", "TIME", "end the launch line after this long"},
                                    {"--json", "", "print JSON"},
                                    library_option()},
            .examples = {{"Can the library reach this program?", "radixrank doctor ./app"},
                         {"And this one, which loads MPI at run time?",
                          "radixrank doctor -- mpiexec -n 2 python3 app.py"}},
            .run = run_doctor};
}

} // namespace radixrank
