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

std::string option_of(const std::string &key) { return "--" + replaced(key, "_", "-"); }

std::string absolute_path(const std::string &path) {
    return path.empty() ? path : fs::absolute(path).string();
}

// By key; empty for a switch.
const Variables &value_names() {
    static const Variables names = {
        {"order", "ORDER"},     {"hierarchy", "H"},    {"config", "FILE"},
        {"base", "BASE"},       {"on_error", "WHAT"},  {"verbose", ""},
        {"report", "FILE"},     {"select", "ORDER"},   {"cores_per_rank", "N"},
        {"record", "FOLDER"},   {"profile", "FOLDER"}, {"network", "FILE"},
        {"routes", "FOLDER"},   {"gpu", ""},           {"reorder", "LIST"},
        {"collectives", "LIST"}};
    return names;
}

bool is_path(const std::string &key) {
    return value_names().at(key) == "FILE" || value_names().at(key) == "FOLDER";
}

// The settings given as options, checked together with those of the environment.
Variables settings_from(const Arguments &arguments) {
    Values values = Environment(own_entries()).values;
    Variables variables;
    for (const auto &key : keys()) {
        const std::string name = key.name;
        const std::string option = option_of(name);
        if (!contains(arguments.settings, option))
            continue;
        const std::string text = value_names().at(name).empty() ? "1" : arguments.text(option);
        values[name] = {text, option + " " + printable(text)};
        variables[variable_of(name)] = is_path(name) && lower(text) != "none" ? absolute_path(text)
                                       : name == "order" ? arguments.read(option, with_absolute_path)
                                                         : text;
    }
    Settings settings;
    try {
        settings.load(values);
    } catch (const Error &) {
        if (settings.on_error == OnError::abort)
            throw;
    }
    return variables;
}

} // namespace

std::vector<Option> setting_options(const Words &names) {
    std::vector<Option> options;
    for (const auto &key : keys())
        if (contains(names, key.name))
            options.push_back({option_of(key.name), value_names().at(key.name), key.summary, true});
    options.push_back({"--library", "FILE", "the libradixrank.so of a build for another MPI"});
    return options;
}

LaunchSetup launch_setup_from(const Arguments &arguments) {
    if (arguments.launch_line.empty())
        throw Error(arguments.command + " needs a launch line.",
                    "Put it after --, as in: radixrank " + arguments.command +
                        " ... -- mpiexec -n 16" + (arguments.command == "bench" ? "" : " ./app"));
    return {{arguments.launch_line, current_environment()},
            library_path(arguments),
            settings_from(arguments),
            arguments.has("--timeout") ? arguments.read("--timeout", parse_duration) : 0};
}

std::string own_path() { return fs::read_symlink("/proc/self/exe").string(); }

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
