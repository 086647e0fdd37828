#include "tool/launch/launch.hpp"

#include <filesystem>

#include <unistd.h>

namespace radixrank {

std::string base_name(const std::string &path) {
    return std::filesystem::path(path).filename().string();
}

std::string own_path() { return std::filesystem::read_symlink("/proc/self/exe").string(); }

std::string merged_preloads(const std::string &first, const std::string &second) {
    Words libraries;
    Words names;
    const std::string both = first + ":" + second;
    for (const auto entry : split(both, ": ")) {
        const std::string library(entry);
        if (!library.empty() && !contains(names, base_name(library))) {
            libraries.push_back(library);
            names.push_back(base_name(library));
        }
    }
    std::stable_partition(libraries.begin(), libraries.end(), [](const std::string &library) {
        return starts_with(base_name(library), "libasan.") ||
               starts_with(base_name(library), "libclang_rt.asan");
    });
    return join(libraries, ":");
}

std::string shell_word(const std::string &word) {
    const auto plain = [](char c) {
        return is_alphanumeric(c) || contains(std::string_view("_@%+=:,./-"), c);
    };
    if (!word.empty() && std::all_of(word.begin(), word.end(), plain))
        return word;
    if (controls_escaped(word) != word) // bash, ksh and zsh read this form
        return "$'" + controls_escaped(replaced(replaced(word, "\\", "\\\\"), "'", "\\'")) + "'";
    return "'" + replaced(word, "'", "'\\''") + "'";
}

std::string shell_line(const Words &words) { return join(words, " ", shell_word); }

} // namespace radixrank
