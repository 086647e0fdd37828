#include "core/config/site_policy.hpp"

#include <fnmatch.h>

namespace radixrank {
namespace {

// Only a pattern with a slash is matched with paths, so that "*mpi*" does not find a folder's name.
bool matches(const std::string &pattern, const std::string &name) {
    const auto has_slash = [](const std::string &text) { return contains(text, '/'); };
    const std::string subject = has_slash(pattern) ? name : name.substr(name.rfind('/') + 1);
    return !name.empty() && ::fnmatch(pattern.c_str(), subject.c_str(), 0) == 0;
}

// By the program's rule, or else for all programs; null if the site has none.
const Value *site_value(const ConfigFile &site, const std::string &key, const Words &names) {
    const auto rule = std::find_if(site.by_program.begin(), site.by_program.end(), [&](auto &own) {
        return std::any_of(names.begin(), names.end(),
                           [&](const std::string &name) { return matches(own.match, name); });
    });
    const Values &values =
        rule != site.by_program.end() && rule->values.count(key) != 0 ? rule->values : site.values;
    const auto found = values.find(key);
    return found == values.end() ? nullptr : &found->second;
}

std::string folder_in(const Value *value) {
    Settings read;
    if (value)
        find_setting("learn")->read(read, value->text);
    return read.learn;
}

Move move_in(const Value *value) { return value ? parse_move(value->text) : Settings().limit.move; }

bool is_users(const Settings &settings, const std::string &key) {
    return settings.values.count(key) != 0 && !settings.is_from_site(key);
}

void choose_folder(Settings &settings, const std::vector<Words> &programs) {
    const std::string of_all = folder_in(site_value(settings.site, "learn", {}));
    const Value *value = site_value(settings.site, "learn", programs.front());
    for (const Words &names : programs)
        if (const Value *own = site_value(settings.site, "learn", names); folder_in(own).empty())
            value = own;
    const std::string folder = folder_in(value).empty() ? of_all : folder_in(value);
    if (is_users(settings, "learn")) {
        if (settings.learn == sites_folder_word)
            settings.learn = folder.empty() ? folder_of_learn(settings) : folder;
        settings.is_learn_folder_sites = !folder.empty() && settings.learn == folder;
        return;
    }
    if (value)
        settings.values["learn"] = *value;
    // The command's trial launches, which have a report, must all run alike.
    const bool has_order = settings.values.count("order") != 0;
    if (has_order ? settings.values.at("order").is_none() || is_users(settings, "report")
                  : !settings.inspection.empty())
        return;
    settings.is_learn_folder_sites = true;
    // A user's recording must not be lost to a fault of the site's folder.
    const std::string reason = has_order                  ? "its user has stated an order"
                               : !settings.record.empty() ? "its user has recorded it"
                               : folder_in(value).empty() ? "the site config excludes its program"
                                                          : "";
    if (reason.empty())
        settings.learn = folder;
    else if (!folder.empty())
        settings.unwatched = {.folder = folder, .reason = reason};
}

// Those by which a user takes the placement in hand.
std::string own_feature(const Settings &settings) {
    const auto value_of = [](const char *name, const void *source) -> const char * {
        const Values &values = *static_cast<const Values *>(source);
        const auto found = values.find(lower(name));
        return found == values.end() || found->first == "config" ? nullptr
                                                                 : found->second.text.c_str();
    };
    const char *name = rr_stated_feature({.value = value_of, .source = &settings.values});
    return name ? variable_of(name) : "";
}

void choose_limit(Settings &settings, const std::vector<Words> &programs,
                  const std::string &order_of_launch) {
    if (is_users(settings, "move"))
        return;
    const Value *least = site_value(settings.site, "move", programs.front());
    for (const Words &names : programs)
        if (const Value *own = site_value(settings.site, "move", names);
            move_in(own) < move_in(least))
            least = own;
    if (least) {
        settings.values["move"] = *least;
        settings.limit = {.move = move_in(least), .by = MoveLimit::By::site};
    }
    // A user who asks for LEARN knows of the job's own order, but has not asked to ignore ties.
    if (is_users(settings, "learn") && settings.limit.move <= Move::safe)
        return;
    const std::string feature = is_users(settings, "learn") ? "" : own_feature(settings);
    if (const std::string own = feature.empty() ? order_of_launch : feature; !own.empty())
        settings.limit = {.move = Move::none, .by = MoveLimit::By::launch, .own_order = own};
}

} // namespace

void follow_site(Settings &settings, const std::vector<Words> &programs,
                 const std::string &order_of_launch) {
    choose_folder(settings, programs);
    choose_limit(settings, programs, order_of_launch);
}

std::string folder_of_learn(const Settings &settings) {
    std::string of_site = folder_in(site_value(settings.site, "learn", {}));
    if (!is_users(settings, "learn"))
        return of_site;
    const std::string own = folder_in(&settings.values.at("learn"));
    return own != sites_folder_word ? own : of_site.empty() ? from_home("~/radixrank") : of_site;
}

std::string rule_text(const std::string &program, Move move) {
    std::string pattern;
    for (const char c : controls_escaped(program)) {
        if (contains(std::string_view("*?[\\"), c))
            pattern += R"(\\)"; // for fnmatch, as libconfig takes it
        if (c == '"' || c == '\\')
            pattern += '\\';
        pattern += c;
    }
    return "{ match = \"" + pattern + "\"; move = \"" + name_of(move) + "\"; }";
}

} // namespace radixrank
