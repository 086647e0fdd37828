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
inline std::string compact(const Json &value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// An object with one field per line, and in lists of objects one item per line.
inline std::string document(const Json &object) {
    std::vector<std::string> fields;
    for (const auto &field : object.items()) {
        const Json &value = field.value();
        std::vector<std::string> items;
        if (value.is_array() && !value.empty() && value.front().is_object())
            for (const auto &item : value)
                items.push_back(compact(item));
        fields.push_back(
            "  " + compact(field.key()) + ": " +
            (items.empty() ? compact(value) : "[\n    " + join(items, ",\n    ") + "\n  ]"));
    }
    return "{\n" + join(fields, ",\n") + "\n}\n";
}

inline Json or_null(const std::string &text) { return text.empty() ? Json() : Json(text); }

inline std::string or_empty(const Json &value) {
    return value.is_null() ? "" : value.get<std::string>();
}

// Returns use(document) for a file of our own `format`. `cure` says how to get a sound one.
template <class Use>
auto read_json_file(const std::string &path, const std::string &format, int version,
                    const std::string &cure, Use use) {
    const std::string text = read_text_file(path, 512 * mebibyte);
    return from_source(printable(path), [&] {
        try {
            const Json root = Json::parse(text, [&](int depth, Json::parse_event_t, Json &) {
                if (depth > 16)
                    throw Error("this is not a " + format + " file.", cure);
                return true;
            });
            if (!root.is_object() || root.value("format", "") != format)
                throw Error("this is not a " + format + " file.", cure);
            if (root.at("version").get<int>() > version)
                throw Error("a later release wrote this file.", "Upgrade radixrank.");
            return use(root);
        } catch (const Json::exception &error) {
            const std::string what = error.what();
            throw Error("the file is cut short or damaged (" +
                            printable(what.substr(what.find(' ') + 1)) + ").",
                        cure);
        }
    });
}

} // namespace radixrank
