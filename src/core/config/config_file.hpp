// Settings from a libconfig file.
#pragma once

#include "core/config/settings_table.hpp"

namespace radixrank {

// An item of a site config's by_program.
struct ProgramRule {
    std::string match; // a shell's pattern
    Values values;     // of learn and move
    std::string source;
};

struct ConfigFile {
    static constexpr int version = 1;

    // `path` is for messages. Throws if the text is not libconfig syntax.
    static ConfigFile parse(const std::string &text, const std::string &path);
    static ConfigFile read(const std::string &path);

    Values values = {};
    std::vector<ProgramRule> by_program = {};
    // The first bad key, as a message. It is not thrown, so that the file's on_error still counts.
    std::string problem = {};
};

} // namespace radixrank
