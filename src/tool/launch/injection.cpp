#include "tool/launch/injection.hpp"

#include "core/base/error.hpp"
#include "core/launcher/launchers.hpp"
#include "tool/launch/app_files.hpp"
#include "tool/launch/line_options.hpp"
#include "tool/launch/open_mpi_forwarding.hpp"
#include "tool/launch/process.hpp"

namespace radixrank {
namespace {

const char *const preload = "LD_PRELOAD";
constexpr std::string_view preload_assignment = "LD_PRELOAD=";

bool is_launcher(const std::string &word) {
    const std::string name = base_name(word);
    return is_launcher_command(name) || name == "apptainer" || name == "singularity";
}

bool is_among(std::string_view Launcher::*options, const std::string &name) {
    return contains(column_of(launchers(), options), name);
}

// A launch line may set LD_PRELOAD itself, or tell its launcher to forward only some variables.
class LineAdapter {
public:
    // `library` is empty if LD_PRELOAD is to be left alone.
    LineAdapter(Launch &launch, std::string library, Words names)
        : words_(launch.command), environment_(launch.environment), library_(std::move(library)),
          names_(std::move(names)) {}

    // Returns the places of the launchers' own options.
    std::vector<std::size_t> adapt() {
        std::vector<std::size_t> options;
        for (const std::string &name : column_of(launchers(), &Launcher::export_variables))
            if (environment_.count(name) != 0)
                environment_[name] = slurm_exports(value_of(environment_, name));
        enum class Among { options, sruns_options, envs_arguments, programs_arguments };
        Among among = Among::options;
        for (std::size_t at = 0; at < words_.size(); at++) {
            const std::string word = words_[at];
            if (base_name(word) == "env" || base_name(word) == "srun")
                among = base_name(word) == "env" ? Among::envs_arguments : Among::sruns_options;
            else if (is_launcher(word) || word == ":")
                among = Among::options;
            else if (among == Among::envs_arguments && word.find('=') != std::string::npos)
                add_library(at, 0);
            else if ((among == Among::envs_arguments && word != "-u" && words_[at - 1] != "-u") ||
                     (at > 0 &&
                      (among == Among::sruns_options ? is_sruns_program(at) : is_program(at))))
                among = Among::programs_arguments;
            else if (among == Among::options || among == Among::sruns_options) {
                options.push_back(at);
                if (among == Among::options)
                    at += adapt_option(at);
                else if (option_name(word) == "export")
                    set_option_value(words_, at, slurm_exports(option_value(words_, at)));
            }
        }
        return options;
    }

private:
    // In doubt it is: srun's program may well have an option --export.
    bool is_sruns_program(std::size_t at) const {
        const std::string &word = words_[at];
        const std::string &before = words_[at - 1];
        const bool awaits_value = starts_with(before, "--")
                                      ? before.find('=') == std::string::npos
                                      : before.size() == 2 && before[0] == '-';
        return !starts_with(word, "-") &&
               (!awaits_value || starts_with(word, "./") || !find_program(word).empty());
    }

    // In doubt it is not: an option's value may be a program too, as in --mca plm_rsh_agent ssh.
    bool is_program(std::size_t at) const {
        const std::string second_before = at < 2 ? "" : option_name(words_[at - 2]);
        return !starts_with(words_[at - 1], "-") &&
               second_before.find("mca") == std::string::npos &&
               second_before.find("env") == std::string::npos && !find_program(words_[at]).empty();
    }

    // In a file, Intel MPI takes a list in quotes.
    std::string with_library(const std::string &list) const {
        return merged_preloads(library_, replaced(list, "\"", ""));
    }

    // If the word has LD_PRELOAD=LIST from `start` on.
    void add_library(std::size_t at, std::size_t start) {
        std::string &word = words_[at];
        const std::size_t list = start + preload_assignment.size();
        if (!library_.empty() && starts_with(word.substr(start), preload_assignment))
            word = word.substr(0, list) + with_library(word.substr(list));
    }

    // Returns how many words it has added.
    std::size_t adapt_option(std::size_t at) {
        const std::string name = option_name(words_[at]);
        if (is_among(&Launcher::assigning_options, name)) {
            const std::size_t start = words_[at].find('=') + 1; // 0 if the next word has it
            const std::size_t holder = start == 0 ? at + 1 : at;
            if (holder < words_.size())
                add_library(holder, start);
            if (is_among(&Launcher::pair_options, name) && !library_.empty() &&
                holder + 1 < words_.size() && words_[holder].substr(start) == preload)
                words_[holder + 1] = with_library(words_[holder + 1]);
        } else if (is_among(&Launcher::list_options, name)) {
            std::string list = option_value(words_, at);
            for (const std::string &missing : names_)
                if (!contains(split(list, ","), missing))
                    list += "," + missing;
            set_option_value(words_, at, list);
        } else if (is_among(&Launcher::none_options, name)) {
            words_[at] = replaced(words_[at], "none", "list");
            words_.insert(words_.begin() + static_cast<int>(at) + 1, join(names_, ","));
            return 1;
        }
        return 0;
    }

    // Slurm's --export: "ALL", "NONE", or names and assignments, perhaps after "ALL".
    std::string slurm_exports(const std::string &list) {
        Words items;
        const bool all = ("," + upper(list) + ",").find(",ALL,") != std::string::npos;
        for (const auto piece : split(list, ",")) {
            std::string item(piece);
            if (!library_.empty() && starts_with(item, preload_assignment)) {
                const std::string own = item.substr(preload_assignment.size());
                item = std::string(preload_assignment) + merged_preloads(library_, own);
                if (all) // the environment's then wins
                    environment_[preload] = merged_preloads(environment_[preload], own);
            }
            if (upper(item) != "NONE" && upper(item) != "NIL")
                items.push_back(item);
        }
        for (const auto &name : all ? Words() : names_)
            if (std::none_of(items.begin(), items.end(),
                             [&](const auto &item) { return starts_with(item + "=", name + "="); }))
                items.push_back(name);
        return join(items, ",");
    }

    Words &words_;
    Variables &environment_;
    std::string library_;
    Words names_;
};

// Hydra and srun forward everything unless told not to.
Launch forwarded(Launch launch, const std::string &library, const Words &names) {
    const auto options = LineAdapter(launch, library, names).adapt();
    forward_through_open_mpi(names, launch);
    change_app_files(launch, options, [&](const Words &words) {
        Launch line{.command = words, .environment = {}};
        LineAdapter(line, library, names).adapt();
        return line.command;
    });
    return launch;
}

} // namespace

Launch inject(Launch launch, const std::string &library, const Variables &settings) {
    if (library.find_first_of(": ") != std::string::npos)
        throw Error("LD_PRELOAD cannot hold " + quote(library) + ", which has a space or a colon.",
                    "Install radixrank under a path with neither.", Fault::system);
    Variables &environment = launch.environment;
    for (const auto &[name, value] : settings)
        environment[name] = value;
    environment[preload] = merged_preloads(library, environment[preload]);
    Words names = {preload};
    for (const auto &[name, value] : environment)
        if (starts_with(name, "RADIXRANK_"))
            names.push_back(name);
    return forwarded(launch, library, names);
}

Launch forwarding(Launch launch, const Variables &variables) {
    Words names;
    for (const auto &[name, value] : variables) {
        launch.environment[name] = value;
        names.push_back(name);
    }
    return forwarded(launch, "", names);
}

} // namespace radixrank
