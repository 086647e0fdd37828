#include "core/launcher/named_cpus.hpp"

namespace radixrank {
namespace {

// Launchers group the numbers and ranges by rank with + or a colon. The list ends before a word.
std::vector<int> numbers_in(std::string_view list) {
    constexpr int highest = 1 << 14;
    std::vector<int> numbers;
    for (const auto item : split(list, ",+:")) {
        const auto ends = split(item, "-");
        const auto first = parse_unsigned(ends.front(), highest);
        const auto last = parse_unsigned(ends.back(), highest);
        if (!first || !last)
            break;
        for (auto number = *first; number <= *last; number++)
            numbers.push_back(static_cast<int>(number));
    }
    return numbers;
}

Words values_of(const CpuOption &option, const Words &options, const Variables &variables) {
    Words values;
    for (std::size_t place = 0; place < options.size(); place++) {
        std::string_view rest = options[place];
        rest.remove_prefix(std::min(rest.find_first_not_of('-'), rest.size()));
        if (!contains(words_of(option.options), take(rest, "=")))
            continue;
        if (!rest.empty())
            values.emplace_back(rest);
        else if (place + 1 < options.size())
            values.push_back(options[place + 1]);
    }
    for (const auto name : words_of(option.variables))
        values.push_back(value_of(variables, std::string(name)));
    return values;
}

bool counts_threads(const Launcher &launcher, const Words &options, const Variables &variables) {
    const std::string line = lower(join(options, " "));
    for (const auto sign : words_of(launcher.threads_as_cores))
        if (line.find(sign) != std::string::npos ||
            contains(Words{"1", "true"}, value_of(variables, std::string(sign))))
            return true;
    return false;
}

} // namespace

std::vector<NamedCpus> cpus_named_to(const Launcher &launcher, const Words &options,
                                     const Variables &variables) {
    const auto logical = counts_threads(launcher, options, variables) ? NamedCpus::logical_threads
                                                                      : NamedCpus::logical_cores;
    std::vector<NamedCpus> all;
    for (const CpuOption &option : launcher.cpu_options)
        for (const std::string &value : values_of(option, options, variables)) {
            const auto start = lower(value).find(option.before_list);
            if (start == std::string::npos)
                continue;
            const std::string list =
                replaced(value.substr(start + option.before_list.size()), "]", "");
            const NamedCpus named{
                .kind = option.notation == CpuOption::cores           ? logical
                        : option.notation == CpuOption::excluded_cpus ? NamedCpus::excluded_cpus
                                                                      : NamedCpus::cpus,
                .numbers =
                    option.notation == CpuOption::masks ? cpus_in_masks(list) : numbers_in(list)};
            if (!named.numbers.empty())
                all.push_back(named);
        }
    return all;
}

std::vector<int> cpus_in_masks(std::string_view list) {
    std::vector<int> ids;
    for (auto item : split(list, ",")) {
        const std::string mask = lower(take(item, "*"));
        for (int place = 0; place < count_of(mask); place++) {
            const auto digit =
                std::string_view("0123456789abcdef").find(mask[mask.size() - 1 - place]);
            for (int bit = 0; digit != std::string_view::npos && bit < 4; bit++)
                if (digit >> bit & 1)
                    ids.push_back(4 * place + bit);
        }
    }
    return ids;
}

} // namespace radixrank
