#include "tool/launch/open_mpi_forwarding.hpp"

#include "core/base/file.hpp"
#include "tool/launch/process.hpp"

#include <filesystem>

namespace radixrank {
namespace {

// Open MPI always forwards the variables that start with OMPI_.
constexpr std::string_view carrier_prefix = "OMPI_FOR_RADIXRANK_";

bool speaks_of_variable_list(std::string_view text) {
    for (const auto line : split(text, "\n")) {
        for (const auto word :
             starts_with(line, "#") ? std::vector<std::string_view>() : split(line, " \t="))
            if (word == "-tune" || word == "--tune" || word == "-am" || word == "--am" ||
                word.find("mca_base_env_list") != std::string_view::npos ||
                word.find("mca_base_envar_file") != std::string_view::npos)
                return true;
    }
    return false;
}

// Scripts and parameter files that the line names, and those that Open MPI reads by itself.
Words files_read_by(const Launch &launch) {
    const Variables &environment = launch.environment;
    Words files = {value_of(environment, "HOME") + "/.openmpi/mca-params.conf",
                   find_program(launch.command.front())};
    Words folders = {"/etc/openmpi", value_of(environment, "OPAL_SYSCONFDIR"),
                     value_of(environment, "OPAL_PREFIX") + "/etc"};
    for (const std::string &launcher : {launch.command.front(), std::string("mpirun")}) {
        std::error_code ignored;
        folders.push_back(std::filesystem::canonical(find_program(launcher), ignored)
                              .parent_path()
                              .parent_path() /
                          "etc");
    }
    for (const std::string &folder : folders)
        files.insert(files.end(), {folder + "/openmpi-mca-params.conf",
                                   folder + "/openmpi-mca-params-override.conf"});
    Words lists = launch.command;
    lists.push_back(value_of(environment, "OMPI_MCA_mca_base_param_files") + "," +
                    value_of(environment, "OMPI_MCA_mca_param_files"));
    for (const std::string &list : lists)
        for (const auto file : split(list, ",:"))
            files.emplace_back(file);
    return files;
}

bool user_lists_variables(const Launch &launch) {
    for (const auto &[name, value] : launch.environment)
        if (starts_with(name, "OMPI_MCA_") && name != "OMPI_MCA_mca_base_env_list_internal" &&
            speaks_of_variable_list(name))
            return true;
    const Words files = files_read_by(launch);
    return speaks_of_variable_list(join(launch.command, " ")) ||
           std::any_of(files.begin(), files.end(), [](const std::string &path) {
               std::error_code failure;
               const bool is_small =
                   std::filesystem::file_size(path, failure) <= mebibyte && !failure;
               const std::string text = is_small ? read_system_file(path) : "";
               return text.find('\0') == std::string::npos && speaks_of_variable_list(text);
           });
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
