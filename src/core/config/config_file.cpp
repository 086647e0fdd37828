#include "core/config/config_file.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"
#include "core/config/features.hpp"

#include <libconfig.h>

#include <memory>
#include <set>

#include <dlfcn.h>

namespace radixrank {
namespace {

// The offset just past the comment or string that starts at `i`, or `i` if none does.
std::size_t skip_opaque(const std::string &text, std::size_t i) {
    const auto past = [&](const std::string &end, std::size_t from) {
        const auto found = text.find(end, from);
        return found == std::string::npos ? found : found + end.size();
    };
    if (text[i] == '#' || text.compare(i, 2, "//") == 0)
        return past("\n", i);
    if (text.compare(i, 2, "/*") == 0)
        return past("*/", i + 2);
    if (text[i] != '"')
        return i;
    for (i++; i < text.size(); i += text[i] == '\\' ? 2 : 1)
        if (text[i] == '"')
            return i + 1;
    return std::string::npos;
}

// Refuses what libconfig mishandles: it wraps large integers round, drops all that follows an
// unclosed quote or comment, and exits the process if an included file cannot be read.
void screen(const std::string &text, const std::string &path) {
    const auto fail = [&](std::size_t i, const std::string &cause, const std::string &cure) {
        const auto before = std::count(text.begin(), text.begin() + static_cast<long>(i), '\n');
        throw Error(cause, cure).at(file_line(path, static_cast<int>(before) + 1));
    };
    for (std::size_t i = 0; i < text.size();) {
        const std::size_t next = skip_opaque(text, i);
        if (next == std::string::npos)
            fail(i, "a quote or comment that starts here is never closed.", "Close it.");
        if (next > i) {
            i = next;
        } else if (text.compare(i, 8, "@include") == 0) {
            fail(i, "@include is not supported.", "Put the settings in this file.");
        } else if (text[i] >= '0' && text[i] <= '9') {
            const std::size_t end = text.find_first_not_of("0123456789abcdefABCDEFxX", i);
            if (end - i > 9)
                fail(i, "the number " + printable(text.substr(i, end - i)) + " is too large.",
                     "Numbers outside quotes have at most 9 digits.");
            i = end;
        } else {
            i++;
        }
    }
}

// libconfig's names are so general that a program's own may take their place.
void check_libconfig_is_whole() {
    const auto home = [](auto *function) {
        Dl_info info{};
        dladdr(reinterpret_cast<void *>(function), &info);
        return info.dli_fbase;
    };
    for (const void *other :
         {home(config_init), home(config_destroy), home(config_read), home(config_read_string)})
        if (other != home(config_setting_get_elem))
            throw Error("the program has functions named like libconfig's (config_init and "
                        "others), so no config file can be read inside it.",
                        "Give the settings as environment variables.", Fault::system);
}

std::string scalar_text(const config_setting_t *setting) {
    switch (config_setting_type(setting)) {
    case CONFIG_TYPE_STRING:
        return std::string(trim(config_setting_get_string(setting)));
    case CONFIG_TYPE_INT:
    case CONFIG_TYPE_INT64:
        return std::to_string(config_setting_get_int64(setting));
    case CONFIG_TYPE_BOOL:
        return config_setting_get_bool(setting) ? "true" : "false";
    default:
        throw Error("the value is not a string, a whole number or a list of those.",
                    "Write, for example, order = \"1-0-2\"; or order = [1, 0, 2];");
    }
}

std::string text_of(const config_setting_t *setting) {
    if (!config_setting_is_array(setting) && !config_setting_is_list(setting))
        return scalar_text(setting);
    std::vector<std::string> items(config_setting_length(setting));
    for (int i = 0; i < count_of(items); i++)
        items[i] = scalar_text(config_setting_get_elem(setting, i));
    return join(items, ",");
}

// A list of groups, in the form that the variable takes. Each is checked here, where it has a line.
std::string rules_of(const config_setting_t *list) {
    if (!config_setting_is_list(list) && !config_setting_is_group(list))
        return text_of(list);
    std::string rules;
    const bool single = config_setting_is_group(list);
    for (int i = 0; i < (single ? 1 : config_setting_length(list)); i++) {
        const config_setting_t *group = single ? list : config_setting_get_elem(list, i);
        std::string rule = config_setting_is_group(group) ? "" : scalar_text(group);
        for (int j = 0; j < config_setting_length(group); j++) {
            const config_setting_t *field = config_setting_get_elem(group, j);
            rule += std::string(config_setting_name(field)) + "=" +
                    join(words_of(replaced(text_of(field), ",", " ")), ",") + " ";
        }
        from_source("the rule on line " + std::to_string(config_setting_source_line(group)),
                    [&] { Rule::parse_all(rule); });
        rules += rule + ";";
    }
    return rules;
}

ProgramRule program_rule_of(const config_setting_t *group, const std::string &path) {
    const char *const form =
        R"(Write by_program = ({ match = "gmx*"; move = "ranks"; }, { match = "x"; learn = "none"; });)";
    const int line = config_setting_source_line(group);
    const std::string place = "the rule on line " + std::to_string(line);
    if (!config_setting_is_group(group))
        throw Error(place + " is not in braces.", form);
    ProgramRule rule;
    for (int i = 0; i < config_setting_length(group); i++) {
        const config_setting_t *field = config_setting_get_elem(group, i);
        const std::string key = lower(config_setting_name(field));
        if (key == "match")
            rule.match = scalar_text(field);
        else if (key != "learn" && key != "move")
            throw Error(place + " has the unknown key " + quote(key) + ".", form);
        else if (const std::string text = scalar_text(field); !text.empty())
            rule.values[key] = {.text = text, .source = key + " = " + quote(text)};
    }
    if (rule.match.empty() || rule.values.empty())
        throw Error(place + " needs a match, and a move or a learn.", form);
    rule.source = file_line(path, line) + ": for " + quote(rule.match);
    for (auto &[key, value] : rule.values)
        value.source = rule.source + ", " + value.source;
    return rule;
}

std::vector<ProgramRule> program_rules_of(const config_setting_t *list, const std::string &path) {
    if (!config_setting_is_list(list))
        return {program_rule_of(list, path)};
    std::vector<ProgramRule> rules(config_setting_length(list));
    for (int i = 0; i < count_of(rules); i++)
        rules[i] = program_rule_of(config_setting_get_elem(list, i), path);
    return rules;
}

void check_key(const std::string &name) {
    const SettingRow *key = find_setting(name);
    if (key && !key->in_file)
        throw Error("a config file cannot set this.", "Set " + variable_of(name) + " instead.");
    if (key)
        return;
    std::vector<std::string> names;
    for (const auto &known : settings_table())
        if (known.in_file)
            names.emplace_back(known.name);
    const std::string_view prefix = "radixrank_";
    const std::string bare = starts_with(name, prefix) ? name.substr(prefix.size()) : name;
    const std::string keys = "The keys are " + join(names, ", ") + ".";
    names.emplace_back("by_program");
    throw Error("unknown key.", did_you_mean(bare, names) + keys);
}

void check_version(const std::string &text) {
    if (text != std::to_string(ConfigFile::version))
        throw Error("this release reads version " + std::to_string(ConfigFile::version) +
                        " of the config format, not " + quote(text) + ".",
                    "Upgrade radixrank, or correct the version.");
}

} // namespace

ConfigFile ConfigFile::parse(const std::string &text, const std::string &path) {
    const std::string ended = text + "\n"; // libconfig needs a line end after a last comment
    screen(ended, path);
    check_libconfig_is_whole();
    config_t config;
    config_init(&config);
    const std::unique_ptr<config_t, decltype(&config_destroy)> owner(&config, config_destroy);
    if (config_read_string(&config, ended.c_str()) != CONFIG_TRUE)
        throw Error(std::string(config_error_text(&config)) + ".",
                    "Write each setting once, with text in double quotes: order = \"1-0-2\";")
            .at(file_line(path, config_error_line(&config)));

    ConfigFile file;
    std::set<std::string> seen;
    const config_setting_t *root = config_root_setting(&config);
    for (int i = 0; i < config_setting_length(root); i++) {
        const config_setting_t *setting = config_setting_get_elem(root, i);
        const std::string name = lower(config_setting_name(setting));
        const auto line = static_cast<int>(config_setting_source_line(setting));
        const std::string source = file_line(path, line) + ": " + printable(name);
        try {
            if (!seen.insert(name).second)
                throw Error("it is set twice.", "Remove one.");
            if (name == "version") {
                check_version(text_of(setting));
                continue;
            }
            if (name == "programs") { // stored files may have it
                if (lower(text_of(setting)) == "executable")
                    say("warning: " + source +
                        " is ignored.\nRanks with different arguments keep their places. Remove "
                        "the line.");
                continue;
            }
            if (name == "by_program") {
                file.by_program = program_rules_of(setting, path);
                continue;
            }
            check_key(name);
            if (const std::string value =
                    name == "communicators" ? rules_of(setting) : text_of(setting);
                !value.empty())
                file.values[name] = {value, source + " = " + quote(value)};
        } catch (const Error &error) {
            if (file.problem.empty())
                file.problem = error.at(source).what();
        }
    }
    return file;
}

ConfigFile ConfigFile::read(const std::string &path) {
    return parse(read_text_file(path, mebibyte), path);
}

} // namespace radixrank
