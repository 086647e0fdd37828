#include "cli/machine_options.hpp"
#include "core/base/file.hpp"

#include "core/plan/report.hpp"
#include "tool/reports/order_reports.hpp"

#include <unistd.h>

namespace radixrank {
namespace {

MachinePicture picture_of_report(const Arguments &arguments) {
    for (const auto &option : cluster_options() + std::vector<Option>{{"--order", "", ""}})
        if (arguments.has(option.name))
            throw Error("a report holds its own machine and order.",
                        "Leave out " + option.name + ".");
    const Report report = read_report(arguments.text("--report"));
    const std::string what = !report.error.empty() || report.requested == "none"
                                 ? "The launcher's order"
                                 : "Order " + printable(report.requested);
    MachinePicture picture{.title = what + " on " +
                                    printable(describe(report.placement.layout.levels())),
                           .placement = report.placement};
    for (const auto &process : report.processes) {
        picture.hosts.push_back(process.host);
        picture.cores.push_back(process.cores);
    }
    return picture;
}

MachinePicture picture_of_order(const Arguments &arguments) {
    const Placement launch = cluster_from(arguments).block_launch();
    return {.title = "Order " + printable(arguments.text("--order")) + " on " +
                     describe(launch.layout.levels()),
            .placement = {launch.layout, map_from(arguments, launch)}};
}

bool in_colour(const Arguments &arguments) {
    const std::string when = lower(arguments.text("--color", "auto"));
    if (when != "auto" && when != "always" && when != "never")
        throw Error("--color " + printable(when) + ": unknown value.",
                    "Write auto, always or never.");
    return when == "always" ||
           (when == "auto" && isatty(STDOUT_FILENO) != 0 && !std::getenv("NO_COLOR"));
}

int run_explain(const Arguments &arguments) {
    const bool colour = in_colour(arguments);
    MachinePicture picture =
        arguments.has("--report") ? picture_of_report(arguments) : picture_of_order(arguments);
    const int size = picture.placement.size();
    picture.group_size = group_size_from(arguments, picture.placement.layout.levels(), size);
    picture.shown = std::min(size, arguments.number("--limit", 1, 65536).value_or(4096));

    if (arguments.has("--svg"))
        write_file(arguments.text("--svg"), picture.svg());
    print_verbatim(arguments.has("--json") ? explanation_json(picture)
                                           : explanation_text(picture, colour));
    return 0;
}

} // namespace

Command explain_command() {
    return {
        .name = "explain",
        .summary = "draw a machine with the rank on each core",
        .usage = "--hierarchy H --order ORDER | --report FILE [OPTION...]",
        .description = "Draws where an order puts each rank, or where a run that wrote "
                       "RADIXRANK_REPORT put it. Groups of consecutive ranks share a colour.",
        .options = cluster_options() +
                   std::vector<Option>{
                       {"--order", "ORDER",
                        "1-0-2, socket,node,core, packed, spread, grid:8x4, random:N, file:PATH"},
                       {"--report", "FILE", "draw a run's report instead"},
                       {"--comm-size", "N", "ranks in a group (a node's slots)"},
                       {"--svg", "FILE", "also write the picture as SVG"},
                       {"--limit", "N", "draw only the first N slots (4096)"},
                       {"--color", "WHEN", "auto (the default), always or never"},
                       {"--json", "", "print the map and its measures as JSON"}},
        .examples =
            {{"An order, in the terminal and as a file",
              "radixrank explain --hierarchy 2,2,4 --order 1-0-2 --comm-size 4 --svg order.svg"},
             {"What a run really did", "radixrank explain --report report.json"}},
        .run = run_explain};
}

} // namespace radixrank
