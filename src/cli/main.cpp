// Picks the subcommand, parses its options, and turns errors into messages and exit statuses.
#include "cli/command.hpp"
#include "cli/launch_options.hpp"
#include "tool/bind/node_message.hpp"
#include "tool/draw/table.hpp"
#include "tool/launch/open_mpi_forwarding.hpp"
#include "tool/launch/process.hpp"
#include "tool/place/survey.hpp"

#include <CLI/CLI.hpp>

namespace radixrank {
namespace {

std::vector<Command> commands() {
    return {orders_command(), explain_command(), select_command(),  bind_command(),
            export_command(), run_command(),     compare_command(), bench_command(),
            advise_command(), jobs_command(),    map_command(),     doctor_command()};
}

std::string overview() {
    std::vector<Row> rows;
    for (const auto &command : commands())
        rows.push_back({"  " + command.name, command.summary});
    return "Usage: radixrank COMMAND [OPTION...]\n\nFinds and applies the order of MPI ranks that "
           "suits a program.\n\nCommands:\n" +
           aligned(rows) +
           "\nExamples:\n  radixrank compare -- mpiexec -n 16 ./app\n"
           "  radixrank run --order spread -- mpiexec -n 16 ./app\n"
           "  radixrank orders --help\n"
           "  export LD_PRELOAD=$(radixrank --print-library)\n";
}

bool starts_command(const Command &command) {
    return command.usage.find("-- ") != std::string::npos;
}

[[noreturn]] void refuse_extra(const Command &command, const std::string &word) {
    const std::string see = "See radixrank " + command.name + " --help.";
    Words names;
    for (const auto &option : command.options)
        names.push_back(option.name);
    if (starts_with(word, "-"))
        throw Error(command.name + " has no option " + quote(word) + ".",
                    did_you_mean(split(word, "=").front(), names) + see);
    throw Error(command.name + " does not expect " + quote(word) + ".",
                (!starts_command(command) ? ""
                 : command.name == "bind" ? "Put -- before the program. "
                                          : "Put -- before the launch line. ") +
                    see);
}

Arguments parse(const Command &command, Words words) {
    Arguments arguments;
    arguments.command = command.name;
    // The launch line never goes through the parser, so that every word of it stays as it is.
    if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end()) {
        arguments.launch_line.assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
        if (!starts_command(command))
            refuse_extra(command, "--");
    }
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    for (const auto &option : command.options) {
        if (option.value.empty())
            app.add_flag(option.name)->disable_flag_override();
        else if (option.value.find("...") == std::string::npos)
            app.add_option(option.name)->expected(1);
        else
            app.add_option(option.name)->expected(1, -1)->allow_extra_args()->take_all();
    }
    try {
        app.parse(Words(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError &error) {
        throw Error(printable(error.what()) + ".", "See radixrank " + command.name + " --help.");
    }
    if (const auto extras = app.remaining(); !extras.empty())
        refuse_extra(command, extras.front());
    for (const auto &option : command.options) {
        if (app.count(option.name) == 0)
            continue;
        arguments.values[option.name] = app.get_option(option.name)->results();
        if (option.is_setting)
            arguments.settings.push_back(option.name);
    }
    return arguments;
}

int dispatch(Words words) {
    if (words.size() == 2 && words[0] == "help")
        words = {words[1], "--help"};
    if (words.empty())
        throw Error("no command was given.", "radixrank --help lists them.");
    const std::string name = words.front();
    words.erase(words.begin());
    if (name == "--version" || name == "--help" || name == "-h" || name == "help") {
        print(name == "--version" ? "radixrank " PACKAGE_VERSION "\n" : overview());
        return 0;
    }
    if (name == "--print-library") {
        print_verbatim(library_path(Arguments()) + "\n");
        return 0;
    }
    if (name == survey_option) {
        print_verbatim(description_of_this_rank());
        return 0;
    }
    if (name == open_mpi_agent_option && !words.empty())
        start_open_mpi_rank(words);
    const Words own(words.begin(), std::find(words.begin(), words.end(), "--"));
    Words names;
    for (const auto &command : commands()) {
        names.push_back(command.name);
        if (command.name != name)
            continue;
        if (!contains(own, "--help") && !contains(own, "-h") && !contains(own, "--man"))
            return command.run(parse(command, words));
        print(contains(own, "--man") ? command.man_page() : command.help());
        return 0;
    }
    throw Error("there is no command " + quote(name) + ".",
                did_you_mean(name, names) + "The commands are " + join(names, ", ") + ".");
}

} // namespace
} // namespace radixrank

int main(int argc, char **argv) {
    using namespace radixrank;
    try {
        return dispatch(Words(argv + 1, argv + argc));
    } catch (const Error &error) {
        if (argc > 1 && std::string_view(argv[1]) == "bind")
            say_once_on_node(error.what());
        else
            say(error.what());
        return error.exit_status();
    } catch (const Interrupted &interrupted) {
        say("stopped by a signal. Finished runs are not lost.");
        return 128 + interrupted.signal;
    } catch (const std::bad_alloc &) {
        say({"there is not enough memory for radixrank ", argc > 1 ? argv[1] : "",
             ".\nRun it where it has more, or raise the limit (ulimit -v, or the job's)."});
        return 1;
    } catch (const std::exception &error) {
        say(error.what());
        return 1;
    }
}
