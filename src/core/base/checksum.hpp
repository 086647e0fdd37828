// FNV-1a of a text that may come in pieces.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace radixrank {

class Checksum {
public:
    Checksum &add(std::string_view text) {
        std::uint64_t hash = hash_;
        for (const char c : text)
            hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
        hash_ = hash;
        return *this;
    }

    std::uint64_t value() const { return hash_; }
    std::string decimal() const { return std::to_string(hash_); }

private:
    std::uint64_t hash_ = 0xcbf29ce484222325;
};

} // namespace radixrank
