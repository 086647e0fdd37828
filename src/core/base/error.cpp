#include "core/base/error.hpp"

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
    for (const std::string_view part : parts)
        for (const char &c : part)
            put(c == '\n' ? "\n           " : std::string_view(&c, 1));
    put("\n");
    std::fwrite(text.data(), 1, length, stderr);
    std::fflush(stderr);
}

} // namespace radixrank
