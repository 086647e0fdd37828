#include "tool/launch/line_options.hpp"

namespace radixrank {

std::string option_name(const std::string &word) {
    const auto start = word.find_first_not_of('-');
    return start == 1 || start == 2 ? word.substr(start, word.find('=') - start) : "";
}

std::string option_value(const Words &words, std::size_t at) {
    if (const auto equals = words[at].find('='); equals != std::string::npos)
        return words[at].substr(equals + 1);
    return at + 1 < words.size() ? words[at + 1] : "";
}

void set_option_value(Words &words, std::size_t at, const std::string &value) {
    if (const auto equals = words[at].find('='); equals != std::string::npos)
        words[at] = words[at].substr(0, equals + 1) + value;
    else if (at + 1 < words.size())
        words[at + 1] = value;
}

} // namespace radixrank
