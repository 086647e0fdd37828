#include "core/job/job_identity.hpp"

#include "core/base/checksum.hpp"
#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/launcher/launchers.hpp"

#include <ctime>
#include <filesystem>
#include <fstream>

namespace radixrank {
namespace {

std::vector<std::string> command_of_process() {
    std::vector<std::string> words;
    std::ifstream file("/proc/self/cmdline");
    for (std::string word; std::getline(file, word, '\0');)
        words.push_back(word);
    return words;
}

std::string file_name_of(const std::string &path) { return path.substr(path.rfind('/') + 1); }

// Of its size and its start, where a linker puts the checksum of the whole build. A file that may
// be run but not read goes by its `name`.
std::string content_of(const std::string &path, const std::string &name) {
    std::string start(mebibyte, '\0');
    const auto length = std::ifstream(path).read(start.data(), mebibyte).gcount();
    start.resize(length);
    std::error_code ignored;
    return Checksum()
        .add(length > 0 ? start : name)
        .add(std::to_string(std::filesystem::file_size(path, ignored)))
        .decimal();
}

} // namespace

std::string script_of(const std::string &program, const std::vector<std::string> &command) {
    static constexpr std::string_view interpreters[] = {"python", "pypy", "julia", "r",     "perl",
                                                        "ruby",   "lua",  "tclsh", "octave"};
    if (!contains(interpreters, lower(program.substr(0, program.find_first_of("0123456789-.")))))
        return "";
    for (std::size_t i = 1; i < command.size() && !contains(Words{"-", "-c", "-e"}, command[i]);
         i++) {
        if (starts_with(program, "py") && starts_with(command[i], "-m") && command[i].size() > 2 &&
            command[i] != "-mmpi4py")
            return command[i].substr(2);
        if (command[i - 1] == "-m" && command[i] != "mpi4py")
            return command[i];
        const std::string path = starts_with(command[i], "--file=") // as R takes it
                                     ? command[i].substr(command[i].find('=') + 1)
                                     : command[i];
        std::error_code ignored;
        if (!starts_with(path, "-") && (std::filesystem::is_regular_file(path, ignored) ||
                                        std::filesystem::exists(path + "/__main__.py", ignored)))
            return std::filesystem::canonical(path, ignored);
    }
    return "";
}

JobIdentity JobIdentity::of_this_process() {
    std::error_code ignored;
    const auto executable = std::filesystem::read_symlink("/proc/self/exe", ignored);
    JobIdentity identity{
        .program = executable.filename(),
        .executable = executable,
        .command = command_of_process(),
        .folder = std::filesystem::read_symlink("/proc/self/cwd", ignored),
        .date = date_text(static_cast<double>(std::time(nullptr))),
        .job_id = first_value(current_environment(), column_of(schedulers(), &Scheduler::job_id))};
    identity.script = script_of(identity.program, identity.command);
    return identity;
}

std::string JobIdentity::name() const { return script.empty() ? program : file_name_of(script); }

bool JobIdentity::names_script(const std::string &argument) const {
    return !script.empty() && file_name_of(argument.substr(argument.find('=') + 1)) == name();
}

std::string JobIdentity::content() const {
    return content_of("/proc/self/exe", executable) +
           (starts_with(script, "/") ? content_of(script, script) : script);
}

bool JobIdentity::is_same_program(const JobIdentity &other) const {
    return script.empty() || other.script.empty() ? program == other.program
                                                  : name() == other.name();
}

} // namespace radixrank
