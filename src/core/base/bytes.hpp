// Plain values, strings and vectors of them as one string, to send within a job.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace radixrank {

template <class Value>
void append_bytes(std::string &bytes, const Value &value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    } else {
        append_bytes(bytes, value.size());
        for (const auto &item : value)
            append_bytes(bytes, item);
    }
}

template <class Value>
void take_bytes(std::string_view &bytes, Value &value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        if (bytes.size() < sizeof value)
            throw std::length_error("a message between ranks is cut short");
        bytes.copy(reinterpret_cast<char *>(&value), sizeof value);
        bytes.remove_prefix(sizeof value);
    } else {
        std::size_t size = 0;
        take_bytes(bytes, size);
        value.resize(size);
        for (auto &item : value)
            take_bytes(bytes, item);
    }
}

template <class... Values>
std::string to_bytes(const Values &...values) {
    std::string bytes;
    (append_bytes(bytes, values), ...);
    return bytes;
}

template <class... Values>
void from_bytes(std::string_view bytes, Values &...values) {
    (take_bytes(bytes, values), ...);
}

} // namespace radixrank
