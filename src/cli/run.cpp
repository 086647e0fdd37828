#include "cli/launch_options.hpp"

namespace radixrank {
namespace {

int run_launch_line(const Arguments &arguments) {
    LaunchSetup setup = launch_setup_from(arguments);
    // Every rank is sent the line, so a very long one is left out.
    if (const std::string line = shell_line(arguments.launch_line);
        arguments.has("--record") && line.size() <= 4096)
        setup.settings.emplace(variable_of("launch_line"), line);
    if (!arguments.has("--dry-run"))
        return run_with_marker(setup);
    const Launch launch = inject(setup.launch, setup.library, setup.settings);
    Words words = {"env"};
    for (const auto &[name, value] : launch.environment) {
        const auto before = setup.launch.environment.find(name);
        if (before == setup.launch.environment.end() || before->second != value)
            words.push_back(name + "=" + value);
    }
    print(shell_line(words) + " " + shell_line(launch.command) + "\n");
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
        .options =
            setting_options(OptionOf::run) +
            std::vector<Option>{{"--dry-run", "", "print the command instead of running it"}},
        .examples =
            {{"Consecutive ranks on different nodes",
              "radixrank run --order spread -- mpiexec -n 16 ./app"},
             {"Record the traffic, for `radixrank advise` or --order auto --profile rec",
              "radixrank run --record rec -- mpiexec -n 16 ./app"},
             {"By level names, which fit any machine",
              "radixrank run --order socket,node,core --verbose -- srun --cpu-bind=cores ./app"}},
        .run = run_launch_line};
}

} // namespace radixrank
