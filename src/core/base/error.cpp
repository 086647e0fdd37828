#include "core/base/error.hpp"

#include "abi/control_characters.h"

#include <array>
#include <cstdio>
#include <utility>

namespace radixrank {

void say(std::initializer_list<std::string_view> parts) {
    std::array<char, 8192> text{};
    std::size_t length = 0;
    const auto put = [&](std::string_view piece) {
        for (const char c : piece) {
            if (length == text.size())
                std::fwrite(text.data(), 1, std::exchange(length, 0), stderr);
            text[length++] = c;
        }
    };
    put("radixrank: ");
    for (std::string_view part : parts) {
        while (!part.empty()) {
            const std::size_t plain = rr_plain_character_length(part.begin(), part.end());
            std::array<char, 5> escape{};
            std::snprintf(escape.data(), escape.size(), "\\x%02x",
                          static_cast<unsigned char>(part[0]));
            put(part[0] == '\n' ? "\n           " : plain ? part.substr(0, plain) : escape.data());
            part.remove_prefix(plain ? plain : 1);
        }
    }
    put("\n");
    std::fwrite(text.data(), 1, length, stderr);
    std::fflush(stderr);
}

} // namespace radixrank
