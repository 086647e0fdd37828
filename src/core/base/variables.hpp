// Environment variables.
#pragma once

#include <cstdlib>
#include <map>
#include <optional>
#include <string>

#include <unistd.h>

namespace radixrank {

using Variables = std::map<std::string, std::string>;

inline Variables current_environment() {
    Variables variables;
    for (char **entry = environ; entry && *entry; entry++) {
        const std::string_view text = *entry;
        if (const auto equals = text.find('='); equals != std::string_view::npos)
            variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return variables;
}

// Empty if it is not set.
inline std::string value_of(const Variables &variables, const std::string &name) {
    const auto found = variables.find(name);
    return found == variables.end() ? "" : found->second;
}

// These two are of this process.
inline std::optional<std::string> variable(const char *name) {
    const char *value = std::getenv(name);
    return value ? std::optional<std::string>(value) : std::nullopt;
}

inline std::string variable_text(const char *name) { return variable(name).value_or(""); }

} // namespace radixrank
