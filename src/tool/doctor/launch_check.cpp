#include "tool/doctor/launch_check.hpp"

#include "core/config/environment.hpp"
#include "tool/doctor/diagnosis.hpp"
#include "tool/doctor/launch_picture.hpp"
#include "tool/doctor/placement_checks.hpp"

namespace radixrank {
namespace {

Finding about_launch(Finding::Status status, const std::string &text) {
    return {.subject = "launch", .status = status, .text = text};
}

bool line_mentions(const Launch &launch, const std::string &text) {
    return join(launch.command, " ").find(text) != std::string::npos;
}

bool names_library(const Launch &launch) {
    return line_mentions(launch, "libradixrank") || line_mentions(launch, "radixrank run ") ||
           value_of(launch.environment, "LD_PRELOAD").find("libradixrank") != std::string::npos;
}

// `radixrank bind` needs no library, and takes some settings itself.
bool has_settings_for_library(const Launch &launch) {
    return (has_any_variable() || line_mentions(launch, "RADIXRANK_")) &&
           !line_mentions(launch, "radixrank bind ");
}

Finding reach_of_library(const Launch &launch, const Report &report) {
    const std::string ranks = counted(count_of(report.processes), "rank") + ", as " +
                              describe(report.placement.layout.levels()) + ".";
    if (!report.error.empty())
        return about_launch(Finding::Status::problem,
                            "the settings were not applied: " + report.error);
    if (names_library(launch))
        return about_launch(Finding::Status::ok, "the library reached all " + ranks);
    return about_launch(
        has_settings_for_library(launch) ? Finding::Status::warning : Finding::Status::note,
        "neither this line nor LD_PRELOAD names the library, so run plainly it would not load it.\n"
        "With `radixrank run --` in front, as it ran here, the library gets to the " +
            ranks);
}

} // namespace

std::vector<Finding> examine_launch(const LaunchSetup &setup) {
    const TemporaryFolder scratch(".");
    const std::string report_path = scratch.path("report.json");
    const std::string log = scratch.path("log");
    const Variables own = {{variable_of("report"), report_path},
                           {variable_of("inspection"), scratch.path("inspection")}};
    const Launch launch = names_library(setup.launch) ? forwarding(setup.launch, own)
                                                      : inject(setup.launch, setup.library, own);
    const std::string failure = run_logged(launch, log, setup.timeout).failure();

    const bool has_report = has_appeared(report_path);
    const auto nodes = read_inspection(scratch.path("inspection"));
    std::vector<Finding> findings;
    if (!failure.empty())
        findings.push_back(about_launch(Finding::Status::problem, failure + ".\n" + tail_of(log)));
    else if (!nodes && !has_report)
        findings.push_back(about_launch(
            Finding::Status::problem,
            std::string("the library wrote no report, so it never saw MPI_Init.\n"
                        "The line drops LD_PRELOAD, or the program has no MPI or has it "
                        "linked in statically.\n") +
                way_without_preload));
    if (has_report) {
        const Report report = read_report(report_path);
        findings.push_back(reach_of_library(setup.launch, report));
        if (!report.selection_warning.empty())
            findings.push_back({.subject = "cores",
                                .status = Finding::Status::warning,
                                .text = report.selection_warning});
    }
    if (nodes) {
        findings.push_back({.subject = "placement",
                            .status = Finding::Status::ok,
                            .text = launch_picture(*nodes)});
        for (const Finding &warning : placement_warnings(*nodes))
            findings.push_back(warning);
    }
    return findings;
}

} // namespace radixrank
