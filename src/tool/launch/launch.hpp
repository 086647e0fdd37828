// A command with its environment.
#pragma once

#include "core/base/text.hpp"
#include "core/base/variables.hpp"

namespace radixrank {

struct Launch {
    Words command;
    Variables environment; // all of it
};

std::string base_name(const std::string &path);

// The file of this command.
std::string own_path();

// A value for LD_PRELOAD with the libraries of `first` and then those of `second`, each file name
// once. A sanitizer's runtime stays in front, where alone it works.
std::string merged_preloads(const std::string &first, const std::string &second);

// As a shell must be given them.
std::string shell_word(const std::string &word);
std::string shell_line(const Words &words);

} // namespace radixrank
