// Takes a figure out of a program's output.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace radixrank {

class OutputMatch {
public:
    // An ECMAScript regular expression. Throws if it is not one.
    explicit OutputMatch(const std::string &pattern);

    // From the last line that matches: the first group, or without one the whole match.
    std::optional<std::string> last_in(const std::string &log) const;

    const std::string &pattern() const { return pattern_; }

private:
    std::string pattern_;
    std::function<std::optional<std::string>(const std::string &)> search_;
};

// Numbers agree within a relative tolerance, and other text exactly.
bool same_result(const std::string &a, const std::string &b, double tolerance);

} // namespace radixrank
