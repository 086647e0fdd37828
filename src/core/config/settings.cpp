#include "core/config/settings.hpp"

#include "abi/site_learning.h"
#include "core/base/error.hpp"
#include "core/config/site_config.hpp"

namespace radixrank {
namespace {

void read_setting(Settings &settings, const SettingRow &row) {
    if (const auto value = settings.values.find(row.name); value != settings.values.end())
        from_source(value->second.source, [&] { row.read(settings, value->second.text); });
}

// Returns the file's first bad key, as an error still to be thrown.
std::optional<Error> add_config_values(Values &values) {
    const auto path = values.find("config");
    if (path == values.end())
        return std::nullopt;
    const auto &source = path->second.source;
    const ConfigFile file =
        from_source(source, [&] { return ConfigFile::read(path->second.text); });
    values.insert(file.values.begin(), file.values.end());
    if (!file.by_program.empty())
        return Error("only the site config takes by_program.", "Write learn or move on its own.")
            .at(file.by_program.front().source)
            .at(source);
    return file.problem.empty() ? std::nullopt : std::optional(Error(file.problem, "").at(source));
}

void check_together(const Settings &settings) {
    if (!settings.routes.empty() && (settings.network.empty() || settings.network == "none"))
        throw Error("forwarding tables need the network that they belong to.",
                    "Set RADIXRANK_NETWORK to the output of ibnetdiscover.")
            .at(settings.source("routes"));
    if (settings.order.kind == OrderSpec::Kind::automatic && settings.profile.empty())
        throw Error("it needs a recording to decide from.",
                    "Run once with RADIXRANK_RECORD=FOLDER, then set RADIXRANK_PROFILE=FOLDER.")
            .at(settings.source("order"));
}

} // namespace

void Settings::load(const Values &environment, ReadSite read_site) {
    values = environment;
    if (const auto problem = add_config_values(values))
        throw Error(*problem);
    // These two bear on what follows from a bad value of another.
    for (const char *name : {"report", "summary"})
        read_setting(*this, *find_setting(name));
    for (const SettingRow &row : settings_table())
        read_setting(*this, row);
    if (values.count("order") != 0 && (placed.empty() || order.kind == OrderSpec::Kind::none))
        learn.clear();
    if (!placed.empty()) {
        order = OrderSpec();
        select.clear();
        report.clear();
        verbose = false;
    }
    const std::string site_path = site_config_path(values);
    const bool is_off = values.count("order") != 0 && values.at("order").is_none();
    if (read_site == ReadSite::always || asks_for_anything() || !routes.empty() ||
        (!is_off && rr_site_config_may_learn(site_path.c_str()))) {
        site = read_site_config(site_path);
        add_site_values(site.values, values);
        // Those two depend on the program, as in site_policy.hpp.
        for (const SettingRow &row : settings_table())
            if (row.in_site_file && row.name != "learn" && row.name != "move")
                read_setting(*this, row);
    }
    check_together(*this);
}

bool Settings::ends_job(rr_trouble trouble) const {
    const auto value_of = [](const char *name, const void *source) -> const char * {
        const Settings &settings = *static_cast<const Settings *>(source);
        // The file has been read by then, and may have asked for no more than the summary.
        if (settings.summary && strcasecmp(name, "config") == 0)
            return nullptr;
        for (const auto &[key, value] : settings.values)
            if (strcasecmp(key.c_str(), name) == 0 && !value.from_site)
                return value.text.c_str();
        return nullptr;
    };
    return rr_ends_job({.value = value_of, .source = this}, trouble);
}

bool Settings::asks_for_anything() const {
    return order.kind != OrderSpec::Kind::none || !select.empty() || gpu || features.any() ||
           !rules.empty() || !learn.empty() || verbose || !report.empty() || !inspection.empty();
}

bool Settings::is_from_site(const std::string &key) const {
    const auto value = values.find(key);
    return value != values.end() && value->second.from_site;
}

std::string Settings::source(const std::string &key) const {
    const auto value = values.find(key);
    return value == values.end() ? variable_of(key) : value->second.source;
}

std::string Settings::order_text() const {
    const auto value = values.find("order");
    return value == values.end() ? "none" : value->second.text;
}

Values values_in_force(const Values &environment) {
    Values values = environment;
    if (const auto problem = add_config_values(values))
        throw Error(*problem);
    const ConfigFile site = read_site_config(site_config_path(values));
    if (!site.problem.empty())
        warn_of_site_fault(site.problem);
    add_site_values(site.values, values);
    return values;
}

} // namespace radixrank
