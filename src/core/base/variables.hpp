// This process's environment variables.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace radixrank {

inline std::optional<std::string> variable(const char *name) {
    const char *value = std::getenv(name);
    return value ? std::optional<std::string>(value) : std::nullopt;
}

// Empty if it is not set.
inline std::string variable_text(const char *name) { return variable(name).value_or(""); }

} // namespace radixrank
