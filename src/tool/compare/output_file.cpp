#include "tool/compare/output_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "tool/launch/process.hpp"

#include <filesystem>

namespace radixrank {

namespace fs = std::filesystem;

OutputFile::~OutputFile() {
    std::error_code ignored;
    if (!renamed_.empty() && !has_appeared(path_))
        fs::rename(renamed_, original_, ignored);
}

std::string OutputFile::clear() {
    const bool is_users = !std::exchange(is_cleared_, true);
    std::error_code error;
    if (!has_appeared(path_)) {
        if (fs::exists(path_, error))
            throw Error(option_ + " " + printable(path_) + ": this is not a plain file.",
                        "Name the file that each run writes.");
        return "";
    }
    const std::string target = fs::is_symlink(path_) ? fs::canonical(path_).string() : path_;
    if (is_users) {
        original_ = target;
        for (int number = 1; renamed_.empty() || fs::exists(renamed_, error); number++)
            renamed_ = target + ".before-" + std::to_string(number);
        fs::rename(target, renamed_, error);
    } else {
        fs::remove(target, error);
    }
    if (error)
        throw Error(option_ + " " + printable(path_) +
                        ": cannot clear away the earlier file: " + error.message() + ".",
                    "Have the program write it in a folder that you may change.", Fault::system);
    return is_users ? renamed_ : "";
}

} // namespace radixrank
