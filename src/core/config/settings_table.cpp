#include "core/config/settings_table.hpp"

#include "core/base/error.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/config/settings.hpp"
#include "core/network/host_pattern.hpp"

namespace radixrank {
namespace {

using Text = const std::string &;

bool is_second(const std::string &text, const std::string &first, const std::string &second) {
    const std::string word = lower(text);
    if (word != first && word != second)
        throw Error("unknown value.", "Write " + first + " or " + second + ".");
    return word == second;
}

constexpr std::string_view words_for_off[] = {"0", "false", "no", "off"};

bool is_off(const std::string &text) {
    return lower(text) == "none" || contains(words_for_off, lower(text));
}

bool parse_switch(const std::string &text) {
    static constexpr std::string_view on[] = {"1", "true", "yes", "on"};
    const std::string word = lower(text);
    if (!contains(on, word) && !contains(words_for_off, word))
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

std::string path_or_nothing(const std::string &text) { return lower(text) == "none" ? "" : text; }

std::string collective_names() {
    return join(collective_kinds, ", ", [](const CollectiveKind &kind) { return kind.name; });
}

SettingRow switch_over_size_of(std::size_t collective) {
    const CollectiveKind &kind = collective_kinds[collective];
    const auto read = [collective, largest = kind.largest_size](Settings &settings, Text text) {
        const std::int64_t size = text == "0" ? 0 : parse_bytes(text);
        if (size > largest)
            throw Error("ours gains nothing at so large a size.",
                        "Write " + bytes_text(largest) + " or less.");
        settings.features.collectives[collective].size = size;
    };
    return {.name = kind.size_setting,
            .value = "BYTES",
            .summary = kind.size_summary,
            .read = read,
            .in_site_file = true};
}

std::vector<SettingRow> make_table() {
    std::vector<SettingRow> table = {
        {.name = "order",
         .value = "ORDER",
         .summary =
             "1-0-2, socket,node,core, packed, spread, none, grid:4x4, random:N, file:PATH, auto",
         .read = [](Settings &settings, Text text) { settings.order = OrderSpec::parse(text); }},
        {.name = "hierarchy",
         .value = "H",
         .summary = "2,2,4 or node:*,socket:2,core:4; unset, it is detected",
         .read = [](Settings &settings, Text text) { settings.hierarchy = Hierarchy::parse(text); },
         .option_of = OptionOf::bench},
        {.name = "config",
         .value = "FILE",
         .summary = "a libconfig file with these settings as lower-case keys",
         .read = [](Settings &, Text) { /* Settings::load has read the file. */ },
         .option_of = OptionOf::bench,
         .in_file = false},
        {.name = "site_config",
         .value = "FILE",
         .summary = "the site's settings, or none (the installation's etc/radixrank.cfg)",
         .read = [](Settings &, Text) { /* Settings::load has read the file. */ },
         .option_of = OptionOf::bench,
         .shared = false,
         .in_file = false},
        {.name = "base",
         .value = "BASE",
         .summary = "slots (default) or launcher: what the order renumbers",
         .read =
             [](Settings &settings, Text text) {
                 settings.base =
                     is_second(text, "slots", "launcher") ? Base::launcher : Base::slots;
             },
         .option_of = OptionOf::bench},
        {.name = "on_error",
         .value = "WHAT",
         .summary = "abort or warn (abort, but warn if jobs only learn)",
         .read =
             [](Settings &, Text text) {
                 is_second(text, "abort", "warn"); /* see requests.h */
             }},
        {.name = "verbose",
         .value = "",
         .summary = "rank 0 says what was applied",
         .read = [](Settings &settings, Text text) { settings.verbose = parse_switch(text); },
         .shared = false},
        {.name = "summary",
         .value = "",
         .summary = "rank 0 prints the job's verdict on stderr at its end",
         .read =
             [](Settings &settings, Text text) {
                 settings.summary = parse_switch(text);
                 settings.features.record = settings.features.record || settings.summary;
             },
         .shared = false},
        {.name = "report",
         .value = "FILE",
         .summary = "a file for each process's host, cores and ranks, as JSON",
         .read = [](Settings &settings, Text text) { settings.report = text; },
         .shared = false},
        {.name = "select",
         .value = "ORDER",
         .summary = "an order of a node's levels: bind its ranks to the first cores",
         .read =
             [](Settings &settings, Text text) {
                 if (lower(text) == "none")
                     return;
                 OrderSpec::parse_levels(text);
                 settings.select = text;
             },
         .option_of = OptionOf::bench},
        {.name = "cores_per_rank",
         .value = "N",
         .summary = "how many cores select gives each rank (1)",
         .read = [](Settings &settings,
                    Text text) { settings.cores_per_rank = parse_positive(text); },
         .option_of = OptionOf::bench},
        {.name = "record",
         .value = "FOLDER",
         .summary = "a folder in which to record the traffic",
         .read =
             [](Settings &settings, Text text) {
                 settings.record = text;
                 settings.features.record = true;
             }},
        {.name = "snapshot_after",
         .value = "SECONDS",
         .summary = "when the first partial recording is made, or none (10)",
         .read =
             [](Settings &settings, Text text) {
                 settings.snapshot_after = lower(text) == "none" ? 0 : parse_positive(text);
             },
         .shared = false},
        {.name = "learn",
         .value = "FOLDER",
         .summary =
             "a folder in which jobs are recorded, and from which their next runs are placed; "
             "@site, or none",
         .read = [](Settings &settings,
                    Text text) { settings.learn = is_off(text) ? "" : from_home(text); },
         .shared = false,
         .in_site_file = true},
        {.name = "move",
         .value = "WHAT",
         .summary = "what LEARN may change: none, cores, ranks, or safe (default), which is cores, "
                    "and ranks if "
                    "nothing ties them to their places",
         .read =
             [](Settings &settings, Text text) {
                 settings.limit = {.move = parse_move(text), .by = MoveLimit::By::user};
             },
         .shared = false,
         .in_site_file = true},
        {.name = "launch_line",
         .value = "TEXT",
         .summary = "what a recording keeps for advise to repeat; run sets it",
         .read = [](Settings &settings, Text text) { settings.launch_line = text; },
         .shared = false,
         .in_file = false},
        {.name = "inspection",
         .value = "FILE",
         .summary = "a file for each rank's threads, GPUs and network cards; doctor sets it",
         .read = [](Settings &settings, Text text) { settings.inspection = text; },
         .option_of = OptionOf::none,
         .shared = false,
         .in_file = false},
        {.name = "placed",
         .value = "FILE",
         .summary =
             "the report of an order that the launcher has applied; run --via launcher sets it",
         .read = [](Settings &settings, Text text) { settings.placed = text; },
         .option_of = OptionOf::none,
         .shared = false,
         .in_file = false},
        {.name = "run_marker",
         .value = "FILE",
         .summary = "a file that rank 0 removes, to show that it has the library; run sets it",
         .read = [](Settings &,
                    Text) { /* The coordinator removes it before any setting can fail. */ },
         .option_of = OptionOf::none,
         .shared = false,
         .in_file = false},
        {.name = "profile",
         .value = "FOLDER",
         .summary = "the recording that the order auto decides from",
         .read = [](Settings &settings, Text text) { settings.profile = text; }},
        {.name = "costs",
         .value = "FILE",
         .summary = "the machine's costs for auto, from `radixrank bench --costs`, or none",
         .read = [](Settings &settings, Text text) { settings.costs = path_or_nothing(text); },
         .option_of = OptionOf::compare,
         .in_site_file = true},
        {.name = "apart",
         .value = "LIST",
         .summary = "ranks that auto spreads evenly over the nodes: 0,5 or 0-1023:64",
         .read = [](Settings &settings, Text text) { settings.apart = RankList::parse(text); },
         .option_of = OptionOf::compare},
        {.name = "network",
         .value = "FILE",
         .summary = "Slurm's topology file, ibnetdiscover's output, pattern:REGEX, or none",
         .read =
             [](Settings &settings, Text text) {
                 if (is_host_pattern(text))
                     network_from_pattern(text, {});
                 settings.network = lower(text) == "none" ? "none" : text;
             },
         .option_of = OptionOf::bench,
         .in_site_file = true},
        {.name = "routes",
         .value = "FOLDER",
         .summary = "a folder of ibroute tables, for auto to place nodes by, or none",
         .read = [](Settings &settings, Text text) { settings.routes = path_or_nothing(text); },
         .in_site_file = true},
        {.name = "gpu",
         .value = "",
         .summary = "each rank gets one GPU, through its vendor's variable",
         .read = [](Settings &settings, Text text) { settings.gpu = parse_switch(text); },
         .option_of = OptionOf::compare},
        {.name = "reorder",
         .value = "LIST",
         .summary = "cart, graph: honour reorder = true in those calls",
         .read = [](Settings &settings, Text text) { settings.features.enable_reordering(text); },
         .option_of = OptionOf::compare},
        {.name = "communicators",
         .value = "RULES",
         .summary = "rules that give communicators their own orders",
         .read =
             [](Settings &settings, Text text) {
                 Rule::parse_all(text);
                 settings.rules = text;
             },
         .option_of = OptionOf::compare},
        {.name = "hsplit",
         .value = "",
         .summary = "serve MPI_Comm_split_type's hardware splits",
         .read = [](Settings &settings,
                    Text text) { settings.features.hsplit = parse_switch(text); },
         .option_of = OptionOf::compare},
        {.name = "collectives",
         .value = "LIST",
         .summary = collective_names() + ", or all",
         .read = [](Settings &settings, Text text) { settings.features.enable_collectives(text); },
         .option_of = OptionOf::compare},
        {.name = "timeout",
         .value = "SECONDS",
         .summary = "how long to wait at MPI_Init for ranks without the library",
         .read =
             [](Settings &, Text text) {
                 parse_positive(text); /* The shim has already used it. */
             },
         .other_option = "--init-timeout",
         .shared = false,
         .in_file = false},
    };
    for (std::size_t collective = 0; collective < collective_kinds.size(); collective++)
        table.push_back(switch_over_size_of(collective));
    return table;
}

} // namespace

Move parse_move(const std::string &text) {
    const Words &names = move_names();
    const auto found = std::find(names.begin(), names.end(), lower(text));
    if (found == names.end())
        throw Error("unknown value.", "Write none, cores, safe or ranks.");
    return static_cast<Move>(found - names.begin());
}

std::string from_home(const std::string &path) {
    const char *home = std::getenv("HOME");
    return home && starts_with(path, "~/") ? home + path.substr(1) : path;
}

std::string SettingRow::option() const {
    return other_option.empty() ? "--" + replaced(name, "_", "-") : other_option;
}

const std::vector<SettingRow> &settings_table() {
    static const std::vector<SettingRow> table = make_table();
    return table;
}

const SettingRow *find_setting(const std::string &name) {
    for (const auto &row : settings_table())
        if (name == row.name)
            return &row;
    return nullptr;
}

std::string variable_of(const std::string &name) { return "RADIXRANK_" + upper(name); }

bool Value::is_none() const { return lower(text) == "none"; }

bool SettingRow::is_path(const std::string &text) const {
    return (value == "FILE" || value == "FOLDER") && lower(text) != "none" &&
           !(name == "learn" && (text == sites_folder_word || is_off(text))) &&
           !(name == "network" && is_host_pattern(text));
}

bool names_file(const Values &values, const std::string &name) {
    const auto value = values.find(name);
    return value != values.end() && !value->second.is_none();
}

} // namespace radixrank
