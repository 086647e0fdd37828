#include "cli/launch_options.hpp"

#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/config/environment.hpp"
#include "core/config/settings.hpp"
#include "tool/launch/candidates.hpp"

#include <filesystem>

namespace radixrank {
namespace {

namespace fs = std::filesystem;

std::string absolute_path(const std::string &path) {
    return path.empty() ? path : fs::absolute(path).string();
}

// The settings given as options, checked together with those of the environment.
Variables settings_from(const Arguments &arguments) {
    Values values = Environment(own_entries()).values;
    Variables variables;
    for (const auto &row : settings_table()) {
        const std::string option = row.option();
        if (!contains(arguments.settings, option))
            continue;
        std::string text = row.is_switch() ? "1" : arguments.text(option);
        values[row.name] = {.text = text, .source = option + " " + printable(text)};
        if (row.is_path(text))
            text = absolute_path(text);
        else if (row.name == "order")
            text = arguments.read(option, with_absolute_path);
        variables[variable_of(row.name)] = text;
    }
    Settings settings;
    try {
        settings.load(values, ReadSite::if_needed);
    } catch (const Error &) {
        if (settings.ends_job(RR_BAD_SETTING))
            throw;
    }
    return variables;
}

} // namespace

Option library_option() {
    return {"--library", "FILE", "the libradixrank.so of another installation"};
}

Option via_option() {
    return {"--via", "HOW",
            "preload (default), or launcher: the launcher places the ranks, so the program may be "
            "static"};
}

bool goes_via_launcher(const Arguments &arguments) {
    return arguments.has("--via") && arguments.read("--via", [](const std::string &how) {
        if (lower(how) != "launcher" && lower(how) != "preload")
            throw Error("unknown value.", "Write launcher or preload.");
        return lower(how) == "launcher";
    });
}

std::vector<Option> setting_options(OptionOf command) {
    std::vector<Option> options;
    for (const auto &row : settings_table())
        if (row.option_of >= command)
            options.push_back({.name = row.option(),
                               .value = row.value,
                               .help = row.summary,
                               .is_setting = true});
    options.push_back(library_option());
    return options;
}

Words as_options(const Variables &settings) {
    Words words;
    for (const auto &[variable, value] : settings) {
        const SettingRow &row = *find_setting(lower(variable.substr(variable.find('_') + 1)));
        words.push_back(row.option());
        if (!row.is_switch())
            words.push_back(value);
    }
    return words;
}

LaunchSetup launch_setup_from(const Arguments &arguments) {
    if (arguments.launch_line.empty())
        throw Error(arguments.command + " needs a launch line.",
                    "Put it after --, as in: radixrank " + arguments.command +
                        " ... -- mpiexec -n 16" + (arguments.command == "bench" ? "" : " ./app"));
    const Launch launch{.command = arguments.launch_line, .environment = current_environment()};
    return {.launch = launch,
            .library = library_path(arguments),
            .settings = settings_from(arguments),
            .timeout =
                arguments.has("--timeout") ? arguments.read("--timeout", parse_duration) : 0};
}

std::string own_file(const std::string &folder, const std::string &name) {
    const fs::path home = fs::path(own_path()).parent_path();
    const fs::path installed = (home / folder / name).lexically_normal();
    for (const auto &path : {home / name, installed})
        if (fs::exists(path))
            return path.string();
    throw Error(quote(installed.string()) + " is missing.", "Install radixrank again.",
                Fault::system);
}

std::string library_path(const Arguments &arguments) {
    if (!arguments.has("--library"))
        return own_file(LIBDIR_FROM_BINDIR, "libradixrank.so");
    return arguments.read("--library", [](const std::string &path) {
        if (!fs::is_regular_file(path))
            throw Error("there is no such file.", "Name a libradixrank.so.");
        return absolute_path(path);
    });
}

std::string with_absolute_path(const std::string &order) {
    const OrderSpec spec = OrderSpec::parse(order);
    if (spec.kind != OrderSpec::Kind::file)
        return order;
    read_text_file(spec.path, 256 * mebibyte);
    return "file:" + absolute_path(spec.path);
}

Words orders_from(const Arguments &arguments) {
    return from_source("--orders", [&] {
        Words orders = split_orders(arguments.all("--orders"));
        std::transform(orders.begin(), orders.end(), orders.begin(), with_absolute_path);
        return orders;
    });
}

} // namespace radixrank
