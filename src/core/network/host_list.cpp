#include "core/network/host_list.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"

#include <unordered_set>

namespace radixrank {
namespace {

constexpr std::size_t most_hosts = 1 << 20;
constexpr std::size_t longest_name = 255;

using Names = std::vector<std::string>;

void check_count(std::size_t count) {
    if (count > most_hosts)
        throw Error("the list has more than " + std::to_string(most_hosts) + " hosts.",
                    "Check its ranges.");
}

Names numbers_in(std::string_view ranges) {
    Names numbers;
    for (const auto range : split(ranges, ",")) {
        const auto ends = split(range, "-");
        const auto first = parse_unsigned(ends.front(), 999999999);
        const auto last = parse_unsigned(ends.back(), 999999999);
        if (ends.size() > 2 || !first || !last || *first > *last || ends.front().size() > 9)
            throw Error(quote(range) + " is not a range of host numbers.", "Write node[01-04,7].");
        check_count(numbers.size() + *last - *first + 1);
        for (auto number = *first; number <= *last; number++) {
            const std::string digits = std::to_string(number);
            const auto width = std::max(ends.front().size(), digits.size());
            numbers.push_back(std::string(width - digits.size(), '0') + digits);
        }
    }
    return numbers;
}

class HostReader {
public:
    void read(std::string_view text) {
        Names stems = {""};
        for (std::size_t i = 0; i <= text.size(); i++) {
            const char c = i < text.size() ? text[i] : ',';
            if (contains(std::string_view(", ;\t\r\n"), c)) {
                keep(stems);
                stems = {""};
            } else if (const auto end = c == '[' ? text.find(']', i) : std::string_view::npos;
                       end != std::string_view::npos) {
                stems = extended(stems, numbers_in(text.substr(i + 1, end - i - 1)));
                i = end;
            } else if (is_alphanumeric(c) || contains(std::string_view("._-"), c)) {
                stems = extended(stems, {std::string(1, c)});
            } else {
                throw Error(quote(text) + " holds " + quote(text.substr(i, 1)) +
                                ", which no host name does.",
                            "Write names such as a,b or node[01-04].");
            }
        }
    }

    Names hosts;

private:
    static Names extended(const Names &stems, const Names &endings) {
        check_count(stems.size() * endings.size());
        if (stems.front().size() >= longest_name)
            throw Error("the host name " + quote(stems.front()) + " is too long.",
                        "Check the list.");
        Names names;
        for (const auto &stem : stems)
            for (const auto &ending : endings)
                names.push_back(stem + ending);
        return names;
    }

    void keep(const Names &names) {
        for (const auto &name : names)
            if (!name.empty() && seen_.insert(name).second)
                hosts.push_back(name);
        check_count(hosts.size());
    }

    std::unordered_set<std::string> seen_;
};

} // namespace

Names expand_hosts(std::string_view text) {
    HostReader reader;
    reader.read(text);
    return reader.hosts;
}

Names read_host_file(const std::string &path) {
    const std::string text = read_text_file(path, 64 * mebibyte);
    HostReader reader;
    int number = 0;
    for (const auto line : split(text, "\n"))
        from_source(file_line(path, ++number),
                    [&] { reader.read(line.substr(0, line.find_first_of(" \t:#"))); });
    return reader.hosts;
}

} // namespace radixrank
