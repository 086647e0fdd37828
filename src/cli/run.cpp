#include "cli/launch_options.hpp"

#include "tool/place/placed_launch.hpp"

namespace radixrank {
namespace {

void print_launch(const Launch &launch, const Variables &environment) {
    Words words = {"env"};
    for (const auto &[name, value] : environment)
        if (launch.environment.count(name) == 0)
            words.insert(words.end(), {"-u", name});
    for (const auto &[name, value] : launch.environment) {
        const auto before = environment.find(name);
        if (before == environment.end() || before->second != value)
            words.push_back(name + "=" + value);
    }
    print(shell_line(words) + " " + shell_line(launch.command) + "\n");
}

// A dry run leaves its files, so that the command which it prints can be run.
int run_via_launcher(const LaunchSetup &setup, bool is_dry) {
    Finished finished;
    {
        TemporaryFolder folder(".");
        const Launch launch = LauncherPlacer(folder.path("")).placed_or_as_launched(setup);
        if (is_dry) {
            print_launch(launch, setup.launch.environment);
            folder.keep();
            return 0;
        }
        finished = run_in_foreground(launch);
    }
    if (finished.signal != 0)
        die_of(finished.signal);
    return finished.exit_status;
}

int run_launch_line(const Arguments &arguments) {
    LaunchSetup setup = launch_setup_from(arguments);
    // Every rank is sent the line, so a very long one is left out.
    if (const std::string line = shell_line(arguments.launch_line);
        arguments.has("--record") && line.size() <= 4096)
        setup.settings.emplace(variable_of("launch_line"), line);
    if (goes_via_launcher(arguments))
        return run_via_launcher(setup, arguments.has("--dry-run"));
    if (!arguments.has("--dry-run"))
        return run_with_marker(setup);
    print_launch(inject(setup.launch, setup.library, setup.settings), setup.launch.environment);
    return 0;
}

} // namespace

Command run_command() {
    return {
        .name = "run",
        .summary = "run a launch line under an order",
        .usage = "--order ORDER [OPTION...] -- LAUNCH LINE",
        .description =
            "Runs the launch line with the library preloaded and the settings on every rank. It "
            "may be mpiexec, mpirun, srun, or a script that calls one. Your own LD_PRELOAD stays, "
            "after the library. The exit status is the launch line's, and signals go on to it. If "
            "it succeeds without the library having taken effect, a warning says so.\nThe options "
            "are the settings of radixrank(7).",
        .options = setting_options(OptionOf::run) +
                   std::vector<Option>{
                       via_option(), {"--dry-run", "", "print the command instead of running it"}},
        .examples =
            {{"Consecutive ranks on different nodes",
              "radixrank run --order spread -- mpiexec -n 16 ./app"},
             {"Record the traffic, for `radixrank advise` or --order auto --profile rec",
              "radixrank run --record rec -- mpiexec -n 16 ./app"},
             {"A static program, placed by the launcher",
              "radixrank run --via launcher --order spread -- srun ./app"},
             {"By level names, which fit any machine",
              "radixrank run --order socket,node,core --verbose -- srun --cpu-bind=cores ./app"}},
        .run = run_launch_line};
}

} // namespace radixrank
