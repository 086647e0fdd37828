#include "core/network/host_list.hpp"

#include "core/base/file.hpp"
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

// As in "a 2 b 2".
bool alternates_with_counts(const Views &words) {
    for (std::size_t i = 0; i < words.size(); i++)
        if (all_digits(words[i]) != (i % 2 == 1))
            return false;
    return words.size() % 2 == 0;
}

// A rankfile's line, as in "rank 0=c1 slot=0".
bool is_rank_line(const Views &words) {
    return words.size() > 1 && lower(words[0]) == "rank" &&
           all_digits(words[1].substr(0, words[1].find('='))) &&
           (contains(words[1], '=') || (words.size() > 2 && starts_with(words[2], "=")));
}

// Whether the words after the first describe that one host, and name no others.
bool describes_one_host(const Views &words) {
    const auto is_setting = [](std::string_view word) { return contains(word, '='); };
    return words.size() > 1 && !contains(words[0], '+') &&
           (std::any_of(words.begin() + 1, words.end(), is_setting) ||
            (words[1].find_first_not_of("0123456789,") == nowhere && !all_digits(words[0]) &&
             !alternates_with_counts(words)) ||
            (words.size() > 2 && all_digits(words[1]) && contains(words[2], '@')));
}

// Collects the entries, so that too many are refused before any is expanded.
class HostReader {
public:
    void read_list(std::string_view text) {
        const Views words = split_outside_brackets(text, " \t\r\n");
        if (alternates_with_counts(words)) {
            for (std::size_t i = 0; i < words.size(); i += 2)
                read_entry(words[i], slot_count(words[i + 1]));
            return;
        }
        for (const auto word : words) {
            // PBS has commas among a host's CPUs, and LSF colons between hosts.
            const char *separators = contains(word, '/') ? "+" : contains(word, '*') ? ":" : ",;+";
            for (const auto entry : split_outside_brackets(word, separators))
                read_entry(entry);
        }
    }

    void read_line(std::string_view line, bool is_only_line) {
        const Views words = split_outside_brackets(line, " \t");
        if (is_rank_line(words))
            read_rank_line(line);
        else if (words.size() == 1 || (is_only_line && !describes_one_host(words)))
            read_list(line);
        else if (!words.empty())
            read_entry(words[0], slots_in(words));
    }

    HostList finish() const {
        HostList list;
        std::unordered_map<std::string, std::size_t> places;
        for (const Entry &entry : entries_) {
            for (auto &name : entry.names.expanded()) {
                const auto [place, fresh] = places.try_emplace(name, list.hosts.size());
                if (fresh)
                    list.hosts.push_back({.name = std::move(name)});
                auto &host = list.hosts[place->second];
                host.slots += entry.slots;
                host.has_stated_slots = host.has_stated_slots || entry.has_stated_slots;
            }
        }
        return list;
    }

private:
    struct Entry {
        NameList names;
        std::int64_t slots = 0;
        bool has_stated_slots = false;
    };

    // Open MPI's "a slots=4", or SGE's "a 4 all.q@a UNDEFINED".
    static std::optional<std::uint64_t> slots_in(const Views &words) {
        for (auto word : words)
            if (lower(take(word, "=")) == "slots")
                return slot_count(word);
        const bool has_count = words.size() == 2 || contains(words[2], '@');
        return has_count ? slot_count(words[1]) : std::nullopt;
    }

    void read_rank_line(std::string_view line) {
        take(line, "=");
        const Views words = words_of(line);
        if (words.empty() || starts_with(words[0], "+"))
            throw Error("this line of a rankfile does not give its host's name.",
                        "Give a host file, or the names with --hosts.");
        read_entry(words[0]);
    }

    // [COUNT*][USER@]NAMES[:COUNT], or PBS's NAME/CPUS or (NAME:RESOURCES).
    void read_entry(const std::string_view entry, std::optional<std::uint64_t> slots = {}) {
        std::string_view rest = entry.substr(starts_with(entry, "(") ? 1 : 0);
        if (const auto star = rest.find('*'); star != nowhere && all_digits(rest.substr(0, star)))
            slots = slot_count(take(rest, "*"));
        if (contains(rest, '@'))
            take(rest, "@");
        const std::string_view names = rest.substr(0, rest.find_first_of(":/"));
        rest.remove_prefix(names.size());
        const auto is_foreign = [](char c) {
            return !is_alphanumeric(c) && !contains(std::string_view("._-[], \t;"), c);
        };
        if (const auto *c = std::find_if(names.begin(), names.end(), is_foreign); c != names.end())
            throw Error(quote(entry) + " holds " + quote({c, 1}) + ", which no host name does.",
                        host_forms);
        const bool is_cpus = starts_with(rest, "/") && rest.size() > 1 &&
                             rest.find_first_not_of("0123456789,-*", 1) == nowhere;
        if (starts_with(rest, ":") && all_digits(rest.substr(1, rest.find(':', 1) - 1)))
            slots = slot_count(rest.substr(1, rest.find(':', 1) - 1));
        else if (names.empty() || (!rest.empty() && !is_cpus && !contains(rest, '=')))
            throw Error("cannot read " + quote(entry) + " as a host.", host_forms);
        add(names, slots);
    }

    // Schedulers repeat a host for each of its cores, which does not count against the limit.
    void add(std::string_view names, std::optional<std::uint64_t> slots) {
        const auto [place, fresh] = places_.try_emplace(std::string(names), entries_.size());
        if (fresh) {
            entries_.push_back({.names = NameList(names)});
            count_.add(entries_.back().names);
        }
        Entry &entry = entries_[place->second];
        entry.slots += static_cast<std::int64_t>(slots.value_or(1));
        entry.has_stated_slots = entry.has_stated_slots || slots.has_value();
    }

    std::vector<Entry> entries_;
    std::unordered_map<std::string, std::size_t> places_;
    NameCount count_;
};

std::string_view without_comment(std::string_view line) { return trim(take(line, "#")); }

} // namespace

HostList HostList::parse(std::string_view text) {
    HostReader reader;
    reader.read_list(text);
    return reader.finish();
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
    return reader.finish();
}

HostList HostList::of_allocation() {
    for (const char *name : {"SLURM_JOB_NODELIST", "LSB_MCPU_HOSTS"})
        if (const char *list = std::getenv(name))
            return from_source(name, [&] { return parse(list); });
    // Such a file may exist on the job's first node only.
    for (const char *name : {"PBS_NODEFILE", "PE_HOSTFILE"})
        if (const char *path = std::getenv(name); path && access(path, R_OK) == 0)
            return from_source(name, [&] { return read(path); });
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
