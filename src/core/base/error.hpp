// The one error convention: core throws Error, and each C boundary or main() catches it once.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace radixrank {

// The values are exit statuses.
enum class Fault { system = 1, input = 2 };

class Error : public std::runtime_error {
public:
    // `cause` and `cure` are sentences; what() gives them on two lines.
    Error(const std::string &cause, const std::string &cure, Fault fault = Fault::input)
        : std::runtime_error(cure.empty() ? cause : cause + "\n" + cure), fault_(fault) {}

    // The same error with its source, such as a variable or "FILE:LINE", in front.
    Error at(const std::string &source) const { return {source + ": " + what(), "", fault_}; }

    int exit_status() const { return static_cast<int>(fault_); }

private:
    Fault fault_;
};

// Or a quota.
class DiskFull : public Error {
    using Error::Error;
};

// Returns work(), and names `source` in any Error that it throws.
template <class Work>
auto from_source(const std::string &source, Work work) {
    try {
        return work();
    } catch (const Error &error) {
        throw error.at(source);
    }
}

// Writes a message to standard error, with the prefix, later lines indented, and other control
// characters escaped. It allocates
// nothing, and up to 8 KiB go out in one piece.
void say(std::initializer_list<std::string_view> parts);
inline void say(std::string_view message) { say(std::initializer_list<std::string_view>{message}); }

} // namespace radixrank
