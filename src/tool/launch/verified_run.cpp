#include "tool/launch/verified_run.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <filesystem>

namespace radixrank {
namespace {

std::string fault_in(const Report &report, const std::string &order) {
    if (report.requested != trim(order))
        return "the launch line set the order to " + quote(report.requested) + " instead";
    if (!report.error.empty())
        return "the order was not applied: " + report.error.substr(0, report.error.find('\n'));
    return report.selection_warning.empty()
               ? ""
               : "SELECT did not hold under OMP_PROC_BIND or OMP_PLACES; put `radixrank bind --` "
                 "before the program";
}

} // namespace

RunResult run_verified(const LaunchSetup &setup, const std::string &order, const std::string &log,
                       const std::string &report) {
    namespace fs = std::filesystem;
    Variables settings = setup.settings;
    settings["RADIXRANK_ORDER"] = order;
    settings["RADIXRANK_REPORT"] = report;
    settings["RADIXRANK_ON_ERROR"] = "abort";
    std::error_code ignored;
    fs::remove(report, ignored);

    RunResult result;
    result.finished = run_logged(inject(setup.launch, setup.library, settings), log, setup.timeout);
    result.failure = result.finished.failure();
    if (!result.failure.empty())
        return result;
    // Opening the folder makes NFS forget that the file was missing.
    const fs::directory_iterator refresh(fs::path(report).parent_path(), ignored);
    if (!fs::exists(report, ignored)) {
        result.failure = "the library wrote no report, so it never saw MPI_Init";
        return result;
    }
    try {
        result.report = read_report(report);
        result.failure = fault_in(*result.report, order);
    } catch (const Error &error) {
        result.failure = split(error.what(), "\n").front();
    }
    return result;
}

} // namespace radixrank
