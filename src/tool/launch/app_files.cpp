#include "tool/launch/app_files.hpp"

#include "core/base/file.hpp"
#include "core/launcher/launchers.hpp"
#include "tool/launch/line_options.hpp"
#include "tool/launch/process.hpp"

#include <filesystem>
#include <utility>

namespace radixrank {
namespace {

// Not a pipe, which reading would empty.
bool is_plain_file(const std::string &path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

// Launchers differ on quotes, so a word keeps them and the blanks between them.
Words app_line_words(std::string_view line) {
    Words words;
    bool is_in_quotes = false;
    bool is_in_word = false;
    for (const char c : line) {
        if (!is_in_quotes && (c == ' ' || c == '\t' || c == '\r')) {
            is_in_word = false;
            continue;
        }
        if (!std::exchange(is_in_word, true))
            words.emplace_back();
        words.back() += c;
        is_in_quotes = is_in_quotes != (c == '"');
    }
    return words;
}

struct ChangedFile {
    Words lines;
    std::string first_change; // "FILE:LINE"; empty if there is none
    std::string first_changed_line;

    ChangedFile(const std::string &path, const LineChange &change) {
        const std::string original = is_plain_file(path) ? read_system_file(path) : "";
        if (original.find('\0') != std::string::npos)
            return;
        each_line(original, path, [&](std::string_view line, int number) {
            const Words before = app_line_words("mpiexec " + std::string(line));
            const Words after = starts_with(trim(line), "#") ? before : change(before);
            const std::string changed = join(Words(after.begin() + 1, after.end()), " ");
            lines.push_back(after == before ? std::string(line) : changed);
            if (after != before && first_change.empty()) {
                first_change = file_line(path, number);
                first_changed_line = changed;
            }
        });
    }

    void refuse_if_changed(const std::string &reason) const {
        if (!first_change.empty())
            throw Error("this line would keep the library or its settings from the ranks, and " +
                            reason + ".",
                        "Write it as: " + printable(first_changed_line))
                .at(first_change);
    }
};

// The copies travel on the command line, and bash opens each as a descriptor. So no file is left
// to remove, and the line that --dry-run prints is complete.
class Copies {
public:
    // The path to give the launcher in place of `path`.
    std::string path_for(const std::string &path, const LineChange &change) {
        constexpr std::size_t most_bytes = 100000; // Linux allows an argument 128 KiB
        constexpr int first_descriptor = 200;      // above those that scripts use
        const ChangedFile file(path, change);
        if (file.first_change.empty())
            return path;
        // The last line gets its end from bash. Open MPI 5 crashes on an empty one.
        const std::string text = join(file.lines, "\n");
        if (text.size() > most_bytes)
            file.refuse_if_changed("the file is too long to pass on a changed copy");
        const std::string descriptor = std::to_string(first_descriptor + texts_.size());
        texts_.push_back(text);
        redirections_ += " " + descriptor + "<<<\"${" + std::to_string(texts_.size()) + "}\"";
        return "/dev/fd/" + descriptor;
    }

    // With -p, bash reads no start-up file.
    void put_in_front(Words &command) const {
        if (texts_.empty())
            return;
        const std::string rest = "\"${@:" + std::to_string(texts_.size() + 1) + "}\"";
        command.insert(command.begin(), texts_.begin(), texts_.end());
        command.insert(command.begin(), {"bash", "-pc", "exec " + rest + redirections_, "bash"});
    }

private:
    Words texts_;
    std::string redirections_;
};

// It stands where the program would, perhaps after further options.
std::string multi_prog_file(const Words &command, std::size_t option) {
    for (std::size_t at = option + 1; at < command.size(); at++) {
        const bool is_value = command[at - 1].size() == 2 && command[at - 1][0] == '-';
        if (is_plain_file(command[at]) && (!is_value || at + 1 == command.size()))
            return command[at];
    }
    return "";
}

Words intel_default_files(const std::string &launcher, const Variables &environment) {
    std::error_code ignored;
    const auto bin = std::filesystem::canonical(find_program(launcher), ignored).parent_path();
    if (bin.empty() || !is_plain_file(bin / "hydra_bstrap_proxy"))
        return {};
    return {value_of(environment, "HOME") + "/.mpiexec.conf", "mpiexec.conf"};
}

} // namespace

void change_app_files(Launch &launch, const std::vector<std::size_t> &options,
                      const LineChange &change) {
    Words &command = launch.command;
    const auto launcher = std::find_if(command.begin(), command.end(), [](const std::string &word) {
        return is_launcher_command(base_name(word));
    });
    if (launcher == command.end())
        return;
    Copies copies;
    Words names;
    for (const std::size_t at : options) {
        const std::string name = option_name(command[at]);
        names.push_back(name);
        if (name == "app" || name == "configfile")
            set_option_value(command, at, copies.path_for(option_value(command, at), change));
        else if (name == "multi-prog")
            ChangedFile(multi_prog_file(command, at), change)
                .refuse_if_changed("srun cannot be given a changed copy");
    }
    if (!contains(names, "noconf"))
        for (const std::string &path : intel_default_files(*launcher, launch.environment))
            ChangedFile(path, change).refuse_if_changed("Intel MPI reads this file by itself");
    if (starts_with(base_name(*launcher), "mpi") && !contains(names, "configfile")) {
        std::string path = value_of(launch.environment, "HYDRA_CONFIG_FILE");
        if (!is_plain_file(path))
            path = value_of(launch.environment, "HOME") + "/.mpiexec.hydra.conf";
        if (const std::string copy = copies.path_for(path, change); copy != path)
            launch.environment["HYDRA_CONFIG_FILE"] = copy;
    }
    copies.put_in_front(command);
}

} // namespace radixrank
