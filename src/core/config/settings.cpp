#include "core/config/settings.hpp"

#include "core/base/error.hpp"

#include "core/config/config_file.hpp"

namespace radixrank {
namespace {

void read_setting(Settings &settings, const SettingRow &row) {
    if (const auto value = settings.values.find(row.name); value != settings.values.end())
        from_source(value->second.source, [&] { row.read(settings, value->second.text); });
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

void Settings::load(const Values &environment) {
    values = environment;
    // What is to be done about an error must be known before any can be found.
    const SettingRow &on_error_row = *find_setting("on_error");
    read_setting(*this, on_error_row);
    if (const auto path = environment.find("config"); path != environment.end()) {
        from_source(path->second.source, [&] {
            const ConfigFile file = ConfigFile::read(path->second.text);
            values.insert(file.values.begin(), file.values.end());
            read_setting(*this, on_error_row);
            if (!file.problem.empty())
                throw Error(file.problem, "");
        });
    }
    read_setting(*this, *find_setting("report"));
    for (const SettingRow &row : settings_table())
        read_setting(*this, row);
    check_together(*this);
}

std::string Settings::source(const std::string &key) const {
    const auto value = values.find(key);
    return value == values.end() ? variable_of(key) : value->second.source;
}

std::string Settings::order_text() const {
    const auto value = values.find("order");
    return value == values.end() ? "none" : value->second.text;
}

} // namespace radixrank
