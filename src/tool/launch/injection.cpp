#include "tool/launch/injection.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "tool/launch/process.hpp"

#include <filesystem>

#include <unistd.h>

namespace radixrank {
namespace {

const char *const preload = "LD_PRELOAD";

std::string base_name(const std::string &path) {
    return std::filesystem::path(path).filename().string();
}

std::string with_library(const std::string &library, const std::string &list) {
    std::vector<std::string_view> entries = {library};
    for (const auto entry : split(list, ": "))
        if (!entry.empty() && base_name(std::string(entry)) != base_name(library))
            entries.push_back(entry);
    return join(entries, ":");
}

void append(std::string &list, const std::string &items, const char *separator) {
    list += (list.empty() ? "" : separator) + items;
}

// Slurm's --export: "ALL", "NONE", or names and assignments, perhaps after "ALL".
std::string slurm_exports(const std::string &list, const std::string &library, const Words &names) {
    Words items;
    bool all = false;
    for (const auto piece : split(list, ",")) {
        const std::string item(piece);
        all = all || upper(item) == "ALL";
        if (starts_with(item, "LD_PRELOAD="))
            items.push_back("LD_PRELOAD=" + with_library(library, item.substr(item.find('=') + 1)));
        else if (upper(item) != "NONE" && upper(item) != "NIL")
            items.push_back(item);
    }
    for (const auto &name : all ? Words() : names)
        if (std::none_of(items.begin(), items.end(),
                         [&](const auto &item) { return starts_with(item + "=", name + "="); }))
            items.push_back(name);
    return join(items, ",");
}

// In doubt it is: the program's own arguments must never be changed.
bool is_sruns_program(const std::string &word, const std::string &before) {
    const bool awaits_value = starts_with(before, "--") ? before.find('=') == std::string::npos
                                                        : before.size() == 2 && before[0] == '-';
    return !starts_with(word, "-") &&
           (!awaits_value || starts_with(word, "./") || !find_program(word).empty());
}

// The launch line may set LD_PRELOAD itself, or tell its launcher to forward nothing.
Words adapted(const Launch &launch, const std::string &library, const Words &names) {
    static const Words setters = {"-x", "-genv", "-env", "--env", "--genv"};
    static const Words blockers = {"-genvnone", "-envnone", "-genvlist", "-envlist"};
    Words words;
    bool in_env = false; // among the arguments of env(1)
    bool in_srun = false;
    for (std::size_t i = 0; i < launch.command.size(); i++) {
        std::string word = launch.command[i];
        const std::string before = i < 1 ? "" : launch.command[i - 1];
        if (starts_with(word, "LD_PRELOAD=") && (in_env || contains(setters, before)))
            word = "LD_PRELOAD=" + with_library(library, word.substr(word.find('=') + 1));
        else if (before == preload && i > 1 && launch.command[i - 2] != "-x" &&
                 contains(setters, launch.command[i - 2]))
            word = with_library(library, word);
        else if (in_srun && starts_with(word, "--export="))
            word = "--export=" + slurm_exports(word.substr(word.find('=') + 1), library, names);
        else if (in_srun && before == "--export")
            word = slurm_exports(word, library, names);
        else if (contains(blockers, word))
            for (const auto &name : names)
                words.insert(words.end(), {"-genv", name, launch.environment.at(name)});
        in_env = base_name(word) == "env" || (in_env && word.find('=') != std::string::npos);
        in_srun = base_name(word) == "srun" || (in_srun && !is_sruns_program(word, before));
        words.push_back(word);
    }
    return words;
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

} // namespace

Variables current_environment() {
    Variables variables;
    for (char **entry = environ; *entry; entry++) {
        const std::string_view text = *entry;
        if (const auto equals = text.find('='); equals != std::string_view::npos)
            variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return variables;
}

Launch inject(Launch launch, const std::string &library, const Variables &settings) {
    if (library.find_first_of(": ") != std::string::npos)
        throw Error("LD_PRELOAD cannot hold " + quote(library) + ", which has a space or a colon.",
                    "Install radixrank under a path with neither.", Fault::system);
    Variables &environment = launch.environment;
    for (const auto &[name, value] : settings)
        environment[name] = value;
    environment[preload] = with_library(library, environment[preload]);
    Words names = {preload};
    for (const auto &[name, value] : environment)
        if (starts_with(name, "RADIXRANK_"))
            names.push_back(name);
    launch.command = adapted(launch, library, names);

    // Hydra and srun forward everything unless told not to. Open MPI must be asked, and through
    // the environment, to reach an mpirun inside a script. Its mca_base_env_list would refuse a
    // launch line with -x; these two, for versions 4 and 5, do not.
    const Words listed = names_for_open_mpi_4(names, environment);
    append(environment["OMPI_MCA_mca_base_env_list_internal"], join(listed, ";"), ";");
    std::string &patterns = environment["PMIX_MCA_pmdl_ompi_include_envars"];
    patterns = (patterns.empty() ? "OMPI_*,OPAL_*" : patterns) + "," + join(names, ",");
    if (const auto exports = environment.find("SLURM_EXPORT_ENV"); exports != environment.end())
        exports->second = slurm_exports(exports->second, library, names);
    return launch;
}

std::string shell_word(const std::string &word) {
    const auto plain = [](char c) {
        return is_alphanumeric(c) || contains(std::string_view("_@%+=:,./-"), c);
    };
    if (!word.empty() && std::all_of(word.begin(), word.end(), plain))
        return word;
    return "'" + replaced(word, "'", "'\\''") + "'";
}

std::string shell_line(const Words &words) { return join(words, " ", shell_word); }

} // namespace radixrank
