// The library's parser and printer are slow to compile, so only this file uses them.
#include "core/base/json.hpp"

namespace radixrank {

std::string compact(const Json &value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string document(const Json &object) {
    const auto in_ascii = [](const Json &value) {
        return value.dump(-1, ' ', true, Json::error_handler_t::replace);
    };
    std::vector<std::string> fields;
    for (const auto &field : object.items()) {
        const Json &value = field.value();
        std::vector<std::string> items;
        if (value.is_array() && !value.empty() && value.front().is_object())
            for (const auto &item : value)
                items.push_back(in_ascii(item));
        fields.push_back(
            "  " + in_ascii(field.key()) + ": " +
            (items.empty() ? in_ascii(value) : "[\n    " + join(items, ",\n    ") + "\n  ]"));
    }
    return "{\n" + join(fields, ",\n") + "\n}\n";
}

void visit_json_text(const std::string &text, const std::string &format, int version,
                     const std::string &cure, const std::function<void(const Json &)> &use) {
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
        use(root);
    } catch (const Json::exception &error) {
        const std::string what = error.what();
        throw Error("the file is cut short or damaged (" +
                        printable(what.substr(what.find(' ') + 1)) + ").",
                    cure);
    }
}

void visit_json_file(const std::string &path, const std::string &format, int version,
                     const std::string &cure, const std::function<void(const Json &)> &use) {
    const std::string text = read_text_file(path, 512 * mebibyte);
    from_source(printable(path), [&] { visit_json_text(text, format, version, cure, use); });
}

} // namespace radixrank
