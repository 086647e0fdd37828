#include "core/learn/recognition.hpp"

#include "core/base/checksum.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"

#include <map>

#include <sys/stat.h>

namespace radixrank {
namespace {

// Further arguments count together as one.
constexpr int most_values = 24;

// So many of the latest runs say whether the signs predict the kind.
constexpr int latest_runs = 8;

enum Aspect { without_digits, whole_text, file_size, aspects };

std::uint32_t short_checksum(std::string_view text) {
    const std::uint64_t value = Checksum().add(text).value();
    return static_cast<std::uint32_t>(value ^ value >> 32);
}

std::string digits_removed(std::string text) {
    text.erase(
        std::remove_if(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; }),
        text.end());
    return text;
}

// The file is not opened, since closing it would drop a lock that the program has on it.
std::uint32_t size_of_file(const std::string &path) {
    struct stat status{};
    const bool is_file = ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
    return is_file ? static_cast<std::uint32_t>(status.st_size) : 0;
}

// By place in Signs::values: whether runs that differ there have been of one kind. A file's size
// only chooses among runs, since logs and restart files change with each.
std::vector<bool> harmless_differences(const std::vector<int> &family,
                                       const std::vector<KnownRun> &runs, std::size_t places) {
    std::vector<bool> is_harmless(places);
    std::map<std::string_view, const Signs *> first_of_kind;
    for (const int run : family) {
        if (runs[run].kind.empty())
            continue;
        const Signs &first =
            *first_of_kind.try_emplace(runs[run].kind, runs[run].signs).first->second;
        for (std::size_t place = 0; place < places; place++)
            if (first.values[place] != runs[run].signs->values[place])
                is_harmless[place] = true;
    }
    for (std::size_t place = file_size; place < places; place += aspects)
        is_harmless[place] = true;
    return is_harmless;
}

// The last run's kind, if it is the rule: the others agree but for one, or it has changed just once
// and then come again.
std::string usual_kind(const std::vector<std::string_view> &kinds) {
    const auto latest = kinds.end() - std::min(count_of(kinds), latest_runs);
    const auto agreeing = std::count(latest, kinds.end(), kinds.back());
    const auto others = kinds.end() - latest - agreeing;
    const bool has_changed_once =
        std::count(latest, latest + others, *latest) == others && *latest != kinds.back();
    const bool is_rule =
        others == 0 || (others == 1 && agreeing >= 3) || (has_changed_once && agreeing >= 2);
    return is_rule ? std::string(kinds.back()) : "";
}

} // namespace

Signs Signs::of(const JobIdentity &identity, int ranks) {
    Words words = {identity.folder};
    std::string options = std::to_string(identity.command.size());
    for (std::size_t i = 1; i < identity.command.size(); i++) {
        // A script is the program, wherever it is copied.
        const std::string word =
            identity.names_script(identity.command[i]) ? "" : identity.command[i];
        const bool is_option = starts_with(word, "-") && !parse_number(word);
        options += '\0' + (is_option ? digits_removed(word.substr(0, word.find('='))) : "");
        if (count_of(words) < most_values)
            words.push_back(word);
        else
            words.back() += '\0' + word;
    }
    Signs signs{.ranks = ranks, .options = short_checksum(options)};
    for (const std::string &word : words)
        signs.values.insert(signs.values.end(),
                            {short_checksum(digits_removed(word)), short_checksum(word),
                             size_of_file(word.substr(word.find('=') + 1))});
    return signs;
}

Recognition Recognition::of(const Signs &signs, const std::vector<KnownRun> &runs) {
    const std::size_t places = signs.values.size();
    std::vector<int> of_this_size;
    std::vector<int> of_other_sizes;
    for (int run = 0; run < count_of(runs); run++)
        if (const Signs &past = *runs[run].signs;
            past.options == signs.options && past.values.size() == places)
            (past.ranks == signs.ranks ? of_this_size : of_other_sizes).push_back(run);
    const auto has_shown_nothing_yet = [&](int run) {
        return runs[run].is_running && runs[run].kind.empty();
    };
    Recognition found{.is_of_other_size = std::all_of(of_this_size.begin(), of_this_size.end(),
                                                      has_shown_nothing_yet)};
    const std::vector<int> &family = found.is_of_other_size ? of_other_sizes : of_this_size;
    std::vector<bool> is_harmless = harmless_differences(family, runs, places);
    // Another size comes with other numbers, as in "-px 8" and "scaling/run-128".
    for (std::size_t place = whole_text; found.is_of_other_size && place < places; place += aspects)
        is_harmless[place] = true;

    std::pair<int, int> least_distance = {INT32_MAX, 0};
    std::vector<std::string_view> nearest_kinds;
    std::vector<int> same_command;
    for (const int run : family) {
        const Signs &past = *runs[run].signs;
        bool is_related = true;
        int other_texts = 0;
        int other_sizes = 0;
        for (std::size_t place = 0; place < places; place++) {
            if (past.values[place] == signs.values[place])
                continue;
            is_related = is_related && is_harmless[place];
            (place % aspects == file_size ? other_sizes : other_texts)++;
        }
        if (!is_related)
            continue;
        found.related.push_back(run);
        if (other_texts == 0)
            same_command.push_back(run);
        const std::pair distance(other_texts + other_sizes, std::abs(past.ranks - signs.ranks));
        if (runs[run].kind.empty() || distance > least_distance)
            continue;
        if (std::exchange(least_distance, distance) != distance)
            nearest_kinds.clear();
        nearest_kinds.push_back(runs[run].kind);
    }
    // A command that has run before speaks for itself.
    if (!found.is_of_other_size && least_distance.first == 0)
        found.related = std::move(same_command);
    if (!nearest_kinds.empty()) {
        found.kind = usual_kind(nearest_kinds);
        found.is_unpredictable = found.kind.empty();
    }
    return found;
}

} // namespace radixrank
