#include "core/base/error.hpp"

#include <cstdio>

namespace radixrank {

void say(const std::string &message) {
    const std::string prefix = "radixrank: ";
    std::string text = prefix;
    for (const char c : message) {
        text += c;
        if (c == '\n')
            text.append(prefix.size(), ' ');
    }
    text += '\n';
    std::fwrite(text.data(), 1, text.size(), stderr);
    std::fflush(stderr);
}

} // namespace radixrank
