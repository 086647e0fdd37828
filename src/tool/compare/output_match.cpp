#include "tool/compare/output_match.hpp"

#include "core/base/error.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"

#include <cmath>
#include <fstream>
#include <regex>

namespace radixrank {
namespace {

// std::regex recurses once per character.
constexpr std::size_t longest_line = 2000;

} // namespace

OutputMatch::OutputMatch(const std::string &pattern) : pattern_(pattern) {
    const std::string cure = R"(Write one with a group around the figure: 'Loop time of (\S+)')";
    if (pattern.size() > longest_line)
        throw Error("the regular expression is too long.", cure);
    try {
        search_ = [expression =
                       std::regex(pattern)](const std::string &line) -> std::optional<std::string> {
            std::smatch match;
            if (!std::regex_search(line, match, expression))
                return std::nullopt;
            return std::string(trim(match.str(match.size() > 1 ? 1 : 0)));
        };
    } catch (const std::regex_error &) {
        throw Error(quote(pattern) + " is not a regular expression.", cure);
    }
}

std::optional<std::string> OutputMatch::last_in(const std::string &log) const {
    std::ifstream in(log);
    std::optional<std::string> last;
    for (std::string line; std::getline(in, line);) {
        line.resize(std::min(line.find_last_not_of('\r') + 1, longest_line));
        if (auto found = search_(line))
            last = std::move(found);
    }
    return last;
}

bool same_result(const std::string &a, const std::string &b, double tolerance) {
    const auto x = parse_number(a);
    const auto y = parse_number(b);
    if (!x || !y)
        return a == b;
    return std::abs(*x - *y) <= tolerance * std::max(std::abs(*x), std::abs(*y));
}

} // namespace radixrank
