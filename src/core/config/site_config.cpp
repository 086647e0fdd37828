#include "core/config/site_config.hpp"

#include "core/base/text.hpp"
#include "core/config/settings.hpp"

#include <filesystem>

#include <dlfcn.h>
#include <sys/auxv.h>

namespace radixrank {
namespace {

// Relative to the command or library that holds this code, so that an installation can be moved.
// Empty if there is no such file.
std::string installed_site_config() {
    static const char in_this_object = 0;
    Dl_info own{};
    Dl_info program{};
    dladdr(&in_this_object, &own);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    dladdr(reinterpret_cast<void *>(getauxval(AT_PHDR)), &program);
    // For the program itself, dladdr gives argv[0], which need not be a path.
    const bool is_command = own.dli_fbase == program.dli_fbase;
    std::error_code failure;
    const auto object =
        std::filesystem::canonical(is_command ? "/proc/self/exe" : own.dli_fname, failure);
    const auto path = object.parent_path() /
                      (is_command ? std::string(SYSCONFDIR_FROM_BINDIR) : SYSCONFDIR_FROM_LIBDIR) /
                      "radixrank.cfg";
    return !failure && std::filesystem::exists(path, failure) ? path.lexically_normal() : "";
}

void check_site_value(const std::string &name, const Value &value) {
    const SettingRow &row = *find_setting(name);
    if (!row.in_site_file) {
        std::vector<std::string> names;
        for (const SettingRow &known : settings_table())
            if (known.in_site_file)
                names.push_back(known.name);
        throw Error("a site config cannot set this for every job.",
                    "Move it to a file that users name in RADIXRANK_CONFIG. A site's keys are " +
                        join(names, ", ") + ", by_program.");
    }
    static constexpr std::string_view no_folders[] = {"1", "true", "yes", "on", sites_folder_word};
    if (name == "learn" && contains(no_folders, lower(value.text)))
        throw Error("this is not a folder.", "Name one, or write \"none\".");
    Settings unused;
    row.read(unused, value.text);
}

void check_and_complete(Values &values, const std::string &path) {
    for (auto &[name, value] : values) {
        from_source(value.source,
                    [&name = name, &value = value] { check_site_value(name, value); });
        if (find_setting(name)->is_path(value.text) && !starts_with(value.text, "~/"))
            value.text = (std::filesystem::absolute(path).parent_path() / value.text).string();
    }
    if (names_file(values, "routes") && !names_file(values, "network"))
        throw Error("forwarding tables need the network that they belong to.",
                    "Set network to the output of ibnetdiscover.")
            .at(values.at("routes").source);
    for (auto &[name, value] : values) {
        value.source = "site config: " + value.source;
        value.from_site = true;
    }
}

} // namespace

std::string site_config_path(const Values &values) {
    const auto stated = values.find("site_config");
    if (stated == values.end())
        return installed_site_config();
    return stated->second.is_none() ? "" : stated->second.text;
}

ConfigFile read_site_config(const std::string &path) {
    try {
        ConfigFile file = path.empty() ? ConfigFile() : ConfigFile::read(path);
        if (!file.problem.empty())
            throw Error(file.problem, "");
        check_and_complete(file.values, path);
        for (ProgramRule &rule : file.by_program)
            check_and_complete(rule.values, path);
        return file;
    } catch (const Error &error) {
        return {.problem = error.at("site config").what()};
    }
}

void add_site_values(Values site, Values &values) {
    // Routes belong to one network. A user who gives them for the site's has asked for that too.
    if (values.count("network") != 0)
        site.erase("routes");
    else if (names_file(values, "routes") && site.count("network") != 0)
        site.at("network").from_site = false;
    values.merge(site);
}

} // namespace radixrank
