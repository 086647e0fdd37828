// Plain values, strings and vectors of them as one string, to send within a job.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace radixrank {

// A string or a vector of these is copied in one piece.
template <class Items>
constexpr bool has_plain_items = std::is_trivially_copyable_v<typename Items::value_type>;

template <class Value>
void append_bytes(std::string &bytes, const Value &value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    } else {
        append_bytes(bytes, value.size());
        if constexpr (has_plain_items<Value>)
            bytes.append(reinterpret_cast<const char *>(value.data()),
                         value.size() * sizeof value[0]);
        else
            for (const auto &item : value)
                append_bytes(bytes, item);
    }
}

inline void take_plain_bytes(std::string_view &bytes, void *place, std::size_t size) {
    if (bytes.size() < size)
        throw std::length_error("a message between ranks is cut short");
    bytes.remove_prefix(bytes.copy(static_cast<char *>(place), size));
}

template <class Value>
void take_bytes(std::string_view &bytes, Value &value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        take_plain_bytes(bytes, &value, sizeof value);
    } else {
        std::size_t size = 0;
        take_bytes(bytes, size);
        value.resize(size);
        if constexpr (has_plain_items<Value>)
            take_plain_bytes(bytes, value.data(), size * sizeof value[0]);
        else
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

// Returns the bytes that are left.
template <class... Values>
std::string_view from_bytes(std::string_view bytes, Values &...values) {
    (take_bytes(bytes, values), ...);
    return bytes;
}

} // namespace radixrank
