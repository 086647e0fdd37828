#include "core/config/settings.hpp"

#include "core/base/error.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/config/config_file.hpp"

namespace radixrank {
namespace {

bool is_second(const std::string &text, const std::string &first, const std::string &second) {
    const std::string word = lower(text);
    if (word != first && word != second)
        throw Error("unknown value.", "Write " + first + " or " + second + ".");
    return word == second;
}

bool parse_switch(const std::string &text) {
    static constexpr std::string_view on[] = {"1", "true", "yes", "on"};
    static constexpr std::string_view off[] = {"0", "false", "no", "off"};
    const std::string word = lower(text);
    if (!contains(on, word) && !contains(off, word))
        throw Error("unknown value.", "Write 1 or 0.");
    return contains(on, word);
}

int parse_positive(const std::string &text) {
    constexpr int limit = 1000000;
    const auto number = parse_unsigned(text, limit);
    if (!number || *number == 0)
        throw Error("this is not a whole number from 1 to " + std::to_string(limit) + ".",
                    "Write one, with no unit.");
    return static_cast<int>(*number);
}

} // namespace

void Settings::load(const Values &environment) {
    using Text = const std::string &;
    const auto read = [this](const std::string &key, auto use) {
        if (const auto value = values.find(key); value != values.end())
            from_source(value->second.source, [&] { use(value->second.text); });
    };
    const auto read_on_error = [&] {
        read("on_error", [this](Text text) {
            on_error = is_second(text, "abort", "warn") ? OnError::warn : OnError::abort;
        });
    };

    values = environment;
    read_on_error();
    read("config", [&](Text path) {
        const ConfigFile file = ConfigFile::read(path);
        values.insert(file.values.begin(), file.values.end());
        read_on_error();
        if (!file.problem.empty())
            throw Error(file.problem, "");
    });
    read("report", [this](Text text) { report = text; });
    read("verbose", [this](Text text) { verbose = parse_switch(text); });
    read("timeout", parse_positive); // the shim has already used it
    read("base", [this](Text text) {
        base = is_second(text, "slots", "launcher") ? Base::launcher : Base::slots;
    });
    read("hierarchy", [this](Text text) { hierarchy = Hierarchy::parse(text); });
    read("cores_per_rank", [this](Text text) { cores_per_rank = parse_positive(text); });
    read("select", [this](Text text) {
        if (lower(text) == "none")
            return;
        OrderSpec::parse_levels(text);
        select = text;
    });
    read("record", [this](Text text) { record = text; });
    read("profile", [this](Text text) { profile = text; });
    read("network", [this](Text text) { network = lower(text) == "none" ? "none" : text; });
    read("routes", [this](Text text) {
        if (network.empty() || network == "none")
            throw Error("forwarding tables need the network that they belong to.",
                        "Set RADIXRANK_NETWORK to the output of ibnetdiscover.");
        routes = text;
    });
    read("gpu", [this](Text text) { gpu = parse_switch(text); });
    features.record = !record.empty();
    read("reorder", [this](Text text) { features.enable_reordering(text); });
    read("communicators", [this](Text text) { Rule::parse_all(rules = text); });
    read("hsplit", [this](Text text) { features.hsplit = parse_switch(text); });
    read("collectives", [this](Text text) { features.enable_collectives(text); });
    for (const auto &size : {std::pair{"bcast_from", &features.bcast_from},
                             {"reduce_from", &features.reduce_from},
                             {"allreduce_from", &features.allreduce_from},
                             {"allgather_from", &features.allgather_from},
                             {"neighbor_up_to", &features.neighbor_up_to}})
        read(size.first, [&](Text text) { *size.second = text == "0" ? 0 : parse_bytes(text); });
    read("neighbor_up_to", [this](Text) {
        if (features.neighbor_up_to > 65536)
            throw Error("blocks so large gain nothing from being combined.", "Write 64K or less.");
    });
    read("order", [this](Text text) {
        order = OrderSpec::parse(text);
        if (order.kind == OrderSpec::Kind::automatic && profile.empty())
            throw Error(
                "it needs a recording to decide from.",
                "Run once with RADIXRANK_RECORD=FOLDER, then set RADIXRANK_PROFILE=FOLDER.");
    });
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
