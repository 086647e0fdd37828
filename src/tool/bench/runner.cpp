#include "tool/bench/runner.hpp"

#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/order/order_spec.hpp"
#include "tool/launch/injection.hpp"

namespace radixrank {

Layout Runner::find_layout() const {
    if (b_.layout)
        return *b_.layout;
    const auto report = launch("none", {});
    if (!report)
        throw Error("the launch gave no report.", "", Fault::system);
    return report->placement.layout;
}

std::vector<Measurement> Runner::measure(const std::string &order, int groups) const {
    const Words arguments = {std::to_string(b_.group_size), fixed(b_.seconds, 9),
                             join(b_.collectives, ","), join(b_.sizes, ",")};
    return read_measurements(output(order, arguments), b_, order, groups);
}

std::string Runner::output(const std::string &order, const Words &arguments) const {
    launch(order, arguments);
    return read_text_file(log_, 256 * mebibyte);
}

std::optional<Report> Runner::launch(const std::string &order, const Words &arguments) const {
    LaunchSetup setup = b_.setup;
    Words &command = setup.launch.command;
    command.insert(command.end(), worker_.command.begin(), worker_.command.end());
    command.insert(command.end(), arguments.begin(), arguments.end());
    RunResult result;
    if (b_.layout) {
        const Map map = map_of(OrderSpec::parse(order), *b_.layout);
        command.push_back(scratch_.path("ranks"));
        write_file(command.back(), join(map.ranks_by_slot(), "\n") + "\n");
        // A preloaded library must not move the ranks as well.
        const Launch launch = forwarding(setup.launch, {{"RADIXRANK_ORDER", "none"}});
        result.failure = run_logged(launch, log_, setup.timeout).failure();
    } else {
        result = run_verified(setup, order, log_, scratch_.path("report.json"));
    }
    if (!result.failure.empty())
        throw Error("the run under " + quote(order) + " failed: " + result.failure + ".",
                    "The launch line must be a launcher with no program, such as mpiexec -n 16.\n" +
                        tail_of(log_),
                    Fault::system);
    return result.report;
}

} // namespace radixrank
