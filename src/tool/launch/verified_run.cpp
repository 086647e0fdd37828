#include "tool/launch/verified_run.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/config/environment.hpp"

#include <filesystem>

#include <unistd.h>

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

// An empty file in the current folder, which rank 0 removes as MPI starts.
class RunMarker {
public:
    RunMarker() {
        std::error_code ignored;
        path_ = std::filesystem::absolute(std::string(run_marker_prefix) + "XXXXXX", ignored);
        if (const int file = mkstemp(path_.data()); file >= 0)
            close(file);
        else
            path_.clear();
    }
    RunMarker(const RunMarker &) = delete;
    RunMarker &operator=(const RunMarker &) = delete;
    ~RunMarker() { remove(); }

    // Empty if the folder cannot be written to.
    const std::string &path() const { return path_; }

    // Whether it was still there. NFS may answer a mere look from its cache.
    bool remove() const { return unlink(path_.c_str()) == 0; }

private:
    std::string path_;
};

} // namespace

Variables own_variables(const LaunchSetup &setup) {
    Variables own = setup.settings;
    for (const auto &[name, value] : setup.launch.environment)
        if (starts_with(name, "RADIXRANK_"))
            own.emplace(name, value);
    return own;
}

Settings settings_of(const Variables &own) {
    Words entries;
    for (const auto &[name, value] : own)
        entries.push_back(name + "=" + value);
    Settings settings;
    settings.load(Environment(entries).values);
    return settings;
}

RunResult run_verified(const LaunchSetup &setup, const std::string &order, const std::string &log,
                       const std::string &report) {
    Variables settings = setup.settings;
    settings["RADIXRANK_ORDER"] = order;
    settings["RADIXRANK_REPORT"] = report;
    settings["RADIXRANK_ON_ERROR"] = "abort";
    std::error_code ignored;
    std::filesystem::remove(report, ignored);

    RunResult result;
    result.finished = run_logged(inject(setup.launch, setup.library, settings), log, setup.timeout);
    result.failure = result.finished.failure();
    if (!result.failure.empty())
        return result;
    if (!has_appeared(report)) {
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

int run_with_marker(LaunchSetup setup) {
    const RunMarker marker;
    // With nothing set, the library has no effect to take.
    if (marker.path().empty() || (setup.settings.empty() && !has_any_variable())) {
        marker.remove();
        exec_launch(inject(setup.launch, setup.library, setup.settings));
    }
    setup.settings[variable_of("run_marker")] = marker.path();
    const Finished finished =
        run_in_foreground(inject(setup.launch, setup.library, setup.settings));
    if (marker.remove() && finished.exit_status == 0)
        say("warning: there is no sign that the library took effect: it never saw rank 0 start "
            "MPI.\n"
            "The launch may have dropped LD_PRELOAD, or the program is static or has no MPI; see "
            "`radixrank doctor -- LAUNCH LINE`.\n"
            "The sign needs a current folder that rank 0 shares.");
    if (finished.signal != 0)
        die_of(finished.signal);
    return finished.exit_status;
}

} // namespace radixrank
