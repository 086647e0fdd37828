// The options on a launch line.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

// "genv" for -genv, --genv and --genv=VALUE; empty for a word that is no option.
std::string option_name(const std::string &word);

// Of --option=VALUE or --option VALUE; empty if it is missing.
std::string option_value(const Words &words, std::size_t at);
void set_option_value(Words &words, std::size_t at, const std::string &value);

} // namespace radixrank
