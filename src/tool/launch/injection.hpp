// Gets the library and its settings to every rank of a launch line that knows of neither.
#pragma once

#include "core/base/text.hpp"

#include <map>

namespace radixrank {

using Variables = std::map<std::string, std::string>;

struct Launch {
    Words command;
    Variables environment; // all of it
};

Variables current_environment();

// Adds `library` in front of the user's own LD_PRELOAD, and `settings` to the environment, and
// asks each launcher to forward them. Only words that would undo this are changed.
Launch inject(Launch launch, const std::string &library, const Variables &settings);

// As a shell must be given them.
std::string shell_word(const std::string &word);
std::string shell_line(const Words &words);

} // namespace radixrank
