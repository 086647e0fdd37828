// What all of our JSON has in common.
#pragma once

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"

// A value whose allocation has failed is half made, and the library asserts that there is none.
#define JSON_ASSERT(condition) static_cast<void>(0)
#include <nlohmann/json.hpp>

// The library's own allocates a stack, to be safe at any depth, and so ends the process if memory
// has run out. Our documents are shallow.
template <>
inline void
nlohmann::ordered_json::json_value::destroy(value_t t) noexcept(NLOHMANN_JSON_VERSION_MINOR < 10) {
    if (t == value_t::object)
        delete object;
    else if (t == value_t::array)
        delete array;
    else if (t == value_t::string)
        delete string;
    else if (t == value_t::binary)
        delete binary;
}

namespace radixrank {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8, as a file name may hold, are replaced rather than refused.
std::string compact(const Json &value);

// An object with one field per line, and in lists of objects one item per line. It is ASCII, so
// that no control character reaches a terminal.
std::string document(const Json &object);

inline Json or_null(const std::string &text) { return text.empty() ? Json() : Json(text); }

inline std::string or_empty(const Json &value) {
    return value.is_null() ? "" : value.get<std::string>();
}

// Calls use(document) for one of our own `format`. `cure` says how to get a sound one.
void visit_json_text(const std::string &text, const std::string &format, int version,
                     const std::string &cure, const std::function<void(const Json &)> &use);
void visit_json_file(const std::string &path, const std::string &format, int version,
                     const std::string &cure, const std::function<void(const Json &)> &use);

// The same for a use() that returns something.
template <class Use>
auto read_json_file(const std::string &path, const std::string &format, int version,
                    const std::string &cure, Use use) {
    std::vector<decltype(use(Json()))> result;
    visit_json_file(path, format, version, cure,
                    [&](const Json &root) { result.push_back(use(root)); });
    return std::move(result.front());
}

} // namespace radixrank
