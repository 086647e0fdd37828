#include "tool/launch/open_mpi_forwarding.hpp"

#include "core/base/file.hpp"
#include "core/launcher/launchers.hpp"
#include "tool/launch/line_options.hpp"
#include "tool/launch/process.hpp"

#include <filesystem>

namespace radixrank {
namespace {

// Open MPI always forwards the variables that start with OMPI_.
constexpr std::string_view carrier_prefix = "OMPI_FOR_RADIXRANK_";

// A parameter file that is named may hold a list, and is not read to find out.
bool may_list_variables(std::string_view text) {
    for (const auto line : split(text, "\n"))
        for (const auto word : split(starts_with(line, "#") ? "" : line, " \t=\"'"))
            for (const std::string_view end :
                 {"-tune", "-am", "mca_base_env_list", "param_files", "mca_base_envar_file_prefix"})
                if (word.size() >= end.size() && word.substr(word.size() - end.size()) == end)
                    return true;
    return false;
}

// The parameter files that Open MPI reads by itself, its app files, and the scripts up to a
// launcher.
Words files_read_by(const Launch &launch) {
    Words files = {value_of(launch.environment, "HOME") + "/.openmpi/mca-params.conf"};
    for (std::size_t at = 0; at < launch.command.size(); at++)
        if (option_name(launch.command[at]) == "app")
            files.push_back(option_value(launch.command, at));
    std::string launcher = "mpirun";
    for (const std::string &word : launch.command) {
        files.insert(files.end(), {word, find_program(word)});
        if (is_launcher_command(base_name(word))) {
            launcher = word;
            break;
        }
    }
    std::error_code ignored;
    const auto bin = std::filesystem::canonical(find_program(launcher), ignored).parent_path();
    for (const std::string &folder :
         Words{"/etc/openmpi", value_of(launch.environment, "OPAL_SYSCONFDIR"),
               value_of(launch.environment, "OPAL_PREFIX") + "/etc", bin.parent_path() / "etc"})
        for (const char *end : {".conf", "-override.conf"})
            files.push_back(folder + "/openmpi-mca-params" + end);
    return files;
}

bool user_lists_variables(const Launch &launch) {
    std::string text = join(launch.command, " ");
    for (const auto &variable : launch.environment)
        text += starts_with(variable.first, "OMPI_MCA_") ? " " + variable.first : "";
    for (const std::string &path : files_read_by(launch))
        if (std::error_code failure; std::filesystem::file_size(path, failure) <= mebibyte)
            if (const std::string content = read_system_file(path);
                content.find('\0') == std::string::npos)
                text += "\n" + content;
    return may_list_variables(text);
}

void forward_by_agent(const Words &names, Variables &environment) {
    for (const std::string &name : names)
        environment[std::string(carrier_prefix) + name] = environment.at(name);
    for (const char *parameter : {"OMPI_MCA_orte_fork_agent", "PRTE_MCA_odls_base_exec_agent"}) {
        std::string &agent = environment[parameter];
        if (agent.find(open_mpi_agent_option) == std::string::npos)
            agent = own_path() + " " + open_mpi_agent_option + (agent.empty() ? "" : " " + agent);
    }
}

// Open MPI 4 takes a listed variable whose value has a = for an assignment, and forwards that in
// its place. So such a variable is listed through another, whose value is the whole assignment.
Words names_for_open_mpi_4(Words names, Variables &environment) {
    for (std::string &name : names) {
        if (const std::string value = environment.at(name); value.find('=') != std::string::npos) {
            environment["FORWARD_" + name] = name + "=" + value;
            name = "FORWARD_" + name;
        }
    }
    return names;
}

// mca_base_env_list would refuse a launch line with -x; these two, for versions 4 and 5, do not.
void forward_by_lists(const Words &names, Variables &environment) {
    const std::string listed = join(names_for_open_mpi_4(names, environment), ";");
    std::string &list = environment["OMPI_MCA_mca_base_env_list_internal"];
    list += (list.empty() ? "" : ";") + listed;
    std::string &patterns = environment["PMIX_MCA_pmdl_ompi_include_envars"];
    patterns = (patterns.empty() ? "OMPI_*,OPAL_*" : patterns) + "," + join(names, ",");
}

} // namespace

void forward_through_open_mpi(const Words &names, Launch &launch) {
    if (user_lists_variables(launch))
        forward_by_agent(names, launch.environment);
    else
        forward_by_lists(names, launch.environment);
}

void start_open_mpi_rank(const Words &command) {
    Launch launch{.command = command, .environment = current_environment()};
    for (const auto &[carrier, value] : current_environment()) {
        if (!starts_with(carrier, carrier_prefix))
            continue;
        const std::string name = carrier.substr(carrier_prefix.size());
        std::string &own = launch.environment.try_emplace(name, value).first->second;
        if (name == "LD_PRELOAD")
            own = merged_preloads(value, own);
    }
    // Open MPI also looks in the folders of --path, and in the current one.
    const std::string folders = value_of(launch.environment, "OMPI_exec_path") + ":" +
                                value_of(launch.environment, "PATH") + ":.";
    if (const std::string path =
            find_program(command.front(), folders.substr(folders.find_first_not_of(':')));
        !path.empty() && path != find_program(command.front()))
        launch.command.front() = path;
    exec_launch(launch);
}

} // namespace radixrank
