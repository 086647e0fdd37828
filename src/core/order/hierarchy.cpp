#include "core/order/hierarchy.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <climits>

namespace radixrank {
namespace {

const char *const form = "Write counts, outermost first, as 2,2,4 or node:2,socket:2,core:4.";

// An "x" separates counts only where no name could hold it.
std::vector<std::string> items_of(std::string_view text) {
    const bool named = text.find_first_of(":=") != std::string_view::npos;
    return list_items(text, named ? ",;" : ",;xX");
}

std::string checked_name(std::string_view text) {
    std::string name = canonical_level_name(text);
    if (name.empty() || name[0] < 'a' || name[0] > 'z' ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
        throw Error(quote(text) + " cannot name a level.",
                    "Use a letter followed by letters, digits or _.");
    return name;
}

int checked_count(std::string_view text) {
    if (!all_digits(text))
        throw Error(quote(text) + " is not a count.", form);
    const auto count = parse_unsigned(text, INT_MAX);
    if (!count)
        throw Error("the count " + printable(text) + " is too large.",
                    "A job has at most " + std::to_string(INT_MAX) + " processes.");
    if (*count == 0)
        throw Error("a level cannot have 0 members.", "Write 1 or more, or leave the level out.");
    return static_cast<int>(*count);
}

int checked_product(int a, int b) {
    if (a > INT_MAX / b)
        throw Error("the counts multiply to too large a number.",
                    "A job has at most " + std::to_string(INT_MAX) + " processes.");
    return a * b;
}

void name_if_shallow(std::vector<Level> &levels, Hierarchy::Scope scope) {
    using Table = std::vector<std::vector<std::string>>;
    const Table usual = scope == Hierarchy::Scope::job
                            ? Table{{"core"}, {"node", "core"}, {"node", "socket", "core"}}
                            : Table{{"core"}, std::vector<std::string>{"socket", "core"}};
    const auto named = [](const Level &level) { return !level.name.empty(); };
    if (levels.size() > std::size(usual) || std::any_of(levels.begin(), levels.end(), named))
        return;
    for (std::size_t i = 0; i < levels.size(); i++)
        levels[i].name = usual[levels.size() - 1][i];
}

} // namespace

Hierarchy Hierarchy::parse(std::string_view text, Scope scope) {
    const auto items = items_of(text);
    if (items.empty())
        throw Error("the hierarchy is empty.", form);
    if (count_of(items) > most_levels)
        throw Error("the hierarchy has " + counted(count_of(items), "level") + ".",
                    "Use at most " + std::to_string(most_levels) + ".");
    Hierarchy hierarchy;
    std::vector<std::string> names;
    for (const auto &item : items) {
        const auto parts = split(item, ":=");
        if (parts.size() > 2)
            throw Error(quote(item) + " is not a count or NAME:COUNT.", form);
        Level level;
        if (parts.size() == 2) {
            level.name = checked_name(parts[0]);
            if (contains(names, level.name))
                throw Error("two levels are named " + quote(level.name) + ".", "Rename one.");
            names.push_back(level.name);
        }
        if (parts.back() != "*")
            level.count = checked_count(parts.back());
        else if (hierarchy.open_level_)
            throw Error("only one count may be *.", "Write a number for the other.");
        else
            hierarchy.open_level_ = count_of(hierarchy.levels_);
        hierarchy.product_ = checked_product(hierarchy.product_, level.count);
        hierarchy.levels_.push_back(level);
    }
    name_if_shallow(hierarchy.levels_, scope);
    for (auto &level : hierarchy.levels_)
        if (!level.name.empty())
            level.aliases = {level.name};
    return hierarchy;
}

std::optional<int> Hierarchy::size() const {
    return open_level_ ? std::nullopt : std::optional<int>(product_);
}

std::vector<Level> Hierarchy::with_open_count(int count) const {
    return fitted_to(checked_product(product_, count));
}

std::vector<Level> Hierarchy::fitted_to(int processes) const {
    auto levels = levels_;
    const std::string job = "the job has " + std::to_string(processes) + ".";
    const std::string detect = ", or unset it to detect the hardware.";
    if (!open_level_ && processes != product_) {
        auto counts = counts_of(levels);
        counts.erase(counts.begin());
        throw Error("it describes " + counted(product_, "process") + ", but " + job,
                    "Write *" + (counts.empty() ? "" : "," + join(counts, ",")) +
                        " to fit the first level to the job" + detect);
    }
    if (open_level_) {
        if (*open_level_ != 0 && processes % product_ != 0)
            throw Error("it describes a multiple of " + counted(product_, "process") + ", but " +
                            job,
                        "Put the * first, where it allows a part-filled last member" + detect);
        levels[*open_level_].count = (processes - 1) / product_ + 1;
    }
    return levels;
}

} // namespace radixrank
