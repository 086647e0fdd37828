#include "core/network/host_list.hpp"

#include "core/base/file.hpp"
#include "core/launcher/launchers.hpp"
#include "core/network/name_list.hpp"

#include <unordered_map>

#include <unistd.h>

namespace radixrank {
namespace {

using Views = std::vector<std::string_view>;

constexpr auto nowhere = std::string_view::npos;
const char *const host_forms = "Write names such as a,b or node[01-04] or a:2,b:2.";

std::optional<std::uint64_t> slot_count(std::string_view text) {
    return parse_unsigned(text, 1 << 30);
}

struct HostEntry {
    std::string_view names;
    std::optional<std::uint64_t> slots = {};
};

// [COUNT*][USER@]NAMES[:COUNT], or PBS's NAME/CPUS or (NAME:RESOURCES).
HostEntry host_entry(const std::string_view text) {
    HostEntry entry;
    std::string_view rest = text.substr(starts_with(text, "(") ? 1 : 0);
    if (const auto star = rest.find('*'); star != nowhere && all_digits(rest.substr(0, star)))
        entry.slots = slot_count(take(rest, "*"));
    if (contains(rest, '@'))
        take(rest, "@");
    entry.names = rest.substr(0, rest.find_first_of(":/"));
    rest.remove_prefix(entry.names.size());
    for (const char c : entry.names)
        if (!is_alphanumeric(c) && !contains(std::string_view("._-[], "), c))
            throw Error(quote(text) + " holds " + quote({&c, 1}) + ", which no host name does.",
                        host_forms);
    const bool is_cpus = starts_with(rest, "/") && rest.size() > 1 &&
                         rest.find_first_not_of("0123456789,-*", 1) == nowhere;
    const auto count = starts_with(rest, ":") ? rest.substr(1, rest.find(':', 1) - 1) : "";
    if (all_digits(count))
        entry.slots = slot_count(count);
    if (entry.names.empty() ||
        !(rest.empty() || all_digits(count) || is_cpus || contains(rest, '=')))
        throw Error("cannot read " + quote(text) + " as a host.", host_forms);
    return entry;
}

// Each host may be followed by its count, as in "a 2", and by settings, as in "a slots=2".
std::vector<HostEntry> host_entries(const Views &words) {
    std::vector<HostEntry> entries;
    for (auto word : words) {
        if (!entries.empty() && word.find('=') < word.find(':')) {
            if (lower(take(word, "=")) == "slots")
                entries.back().slots = slot_count(word);
            continue;
        }
        // PBS has commas among a host's CPUs, and LSF colons between hosts.
        const char *separators = contains(word, '/') ? "+" : contains(word, '*') ? ":" : ",;+";
        for (const auto item : split_outside_brackets(word, separators)) {
            if (!all_digits(item) || entries.empty() || all_digits(entries.back().names))
                entries.push_back(host_entry(item));
            else if (std::exchange(entries.back().slots, slot_count(item)))
                throw Error(quote(item) + " could be a host, or a second count for " +
                                quote(entries.back().names) + ".",
                            host_forms);
        }
    }
    return entries;
}

class HostReader {
public:
    void read_line(std::string_view line, bool is_only_line) {
        const std::string text =
            replaced(replaced(join(words_of(line), " "), " =", "="), "= ", "=");
        Views words = split_outside_brackets(text, " ");
        if (words.size() > 1 && lower(words[0]) == "rank" && contains(words[1], '=')) {
            words = {words[1].substr(words[1].find('=') + 1)}; // "rank 0=a slot=0"
            if (words[0].empty() || starts_with(words[0], "+") || contains(words[0], '='))
                throw Error("this line of a rankfile does not give its host's name.",
                            "Give a host file, or the names with --hosts.");
        } else if (words.size() > 2 && all_digits(words[1]) && contains(words[2], '@')) {
            words.resize(2); // SGE's "a 2 all.q@a UNDEFINED"
        }
        const auto entries = host_entries(words);
        if (!is_only_line && words.size() > 1 && entries.size() > 1)
            throw Error(quote(entries[1].names) + " could be another host, or say more about " +
                            quote(entries[0].names) + ".",
                        "Write one host on each line, and # before a comment.");
        for (const HostEntry &entry : entries)
            add(entry);
    }

    HostList list;

private:
    void add(const HostEntry &entry) {
        // Schedulers repeat a host for each of its cores, which does not count against the limit.
        if (places_.count(std::string(entry.names)) == 0)
            count_.add_list(entry.names);
        for (const auto &name : expand_names(entry.names)) {
            const auto [place, fresh] = places_.try_emplace(name, list.hosts.size());
            if (fresh)
                list.hosts.push_back({.name = name});
            auto &host = list.hosts[place->second];
            host.slots += static_cast<std::int64_t>(entry.slots.value_or(1));
            host.has_stated_slots = host.has_stated_slots || entry.slots.has_value();
        }
    }

    std::unordered_map<std::string, std::size_t> places_; // in the list, by name
    NameCount count_;
};

std::string_view without_comment(std::string_view line) { return trim(take(line, "#")); }

} // namespace

HostList HostList::parse(std::string_view text) {
    HostReader reader;
    reader.read_line(text, true);
    return std::move(reader.list);
}

HostList HostList::read(const std::string &path) {
    const std::string text = read_text_file(path, 64 * mebibyte);
    int lines = 0;
    for (std::string_view rest = text; !rest.empty() && lines < 2;)
        lines += without_comment(take(rest, "\n")).empty() ? 0 : 1;
    HostReader reader;
    each_line(text, path, [&](std::string_view line, int) {
        reader.read_line(without_comment(line), lines == 1);
    });
    return std::move(reader.list);
}

HostList HostList::of_allocation() {
    for (const std::string &name : column_of(schedulers(), &Scheduler::host_list))
        if (const auto list = variable(name.c_str()))
            return from_source(name, [&] { return parse(*list); });
    // Such a file may exist on the job's first node only.
    for (const std::string &name : column_of(schedulers(), &Scheduler::host_file))
        if (const auto path = variable(name.c_str()); path && access(path->c_str(), R_OK) == 0)
            return from_source(name, [&] { return read(*path); });
    return {};
}

Words HostList::names() const {
    Words list;
    for (const Host &host : hosts)
        list.push_back(host.name);
    return list;
}

bool HostList::starts_with_launch_node(int nodes) const {
    return count_of(hosts) == nodes + 1 && hosts.front().slots == 1 &&
           std::all_of(hosts.begin() + 1, hosts.end(),
                       [](const Host &host) { return host.slots > 1; });
}

} // namespace radixrank
