#include "cli/command.hpp"

#include "tool/draw/table.hpp"

#include <cstdio>
#include <cstring>

namespace radixrank {
namespace {

std::string heading_of(const Option &option) {
    return starts_with(option.name, "-") ? std::string(trim(option.name + " " + option.value))
                                         : option.value;
}

std::string roff(const std::string &text) {
    return "\\&" + replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq") + "\n";
}

} // namespace

std::vector<std::string> Arguments::all(const std::string &name) const {
    return has(name) ? values.at(name) : std::vector<std::string>();
}

std::string Arguments::text(const std::string &name, const std::string &otherwise) const {
    return has(name) ? values.at(name).back() : otherwise;
}

std::string Arguments::required(const std::string &name) const {
    if (!has(name))
        throw Error(command + " needs " + name + ".", "See radixrank " + command + " --help.");
    return text(name);
}

std::optional<int> Arguments::number(const std::string &name, int least, int most) const {
    if (!has(name))
        return std::nullopt;
    return read(name, [&](const std::string &value) {
        const auto number = parse_unsigned(trim(value), most);
        if (!number || static_cast<int>(*number) < least)
            throw Error("this is out of range, or not a whole number.",
                        "Write one from " + std::to_string(least) + " to " + std::to_string(most) +
                            ".");
        return static_cast<int>(*number);
    });
}

// Not CLI11's formatter, which fills no lines before its version 2.5.
std::string Command::help() const {
    constexpr std::size_t column = 26;
    std::string text = "Usage: radixrank " + name + " " + usage + "\n";
    for (const auto paragraph : split(description, "\n"))
        text += "\n" + wrapped(paragraph) + "\n";
    text += "\nOptions:\n";
    for (const auto &option : options) {
        const std::string heading = "  " + heading_of(option) + " ";
        text += heading + std::string(column - std::min(column, heading.size()), ' ') +
                wrapped(option.help, column) + "\n";
    }
    text += "\nExamples:\n";
    for (const auto &example : examples)
        text += "  # " + example.purpose + "\n  " + example.line + "\n";
    return text;
}

std::string Command::man_page() const {
    std::string text = ".TH RADIXRANK\\-" + upper(name) +
                       " 1 \"\" \"radixrank " PACKAGE_VERSION "\"\n.SH NAME\nradixrank\\-" + name +
                       " \\- " + summary + "\n.SH SYNOPSIS\n.B radixrank " + name + "\n" +
                       roff(usage) + ".SH DESCRIPTION\n";
    text += join(split(description, "\n"), ".PP\n",
                 [](auto paragraph) { return roff(std::string(paragraph)); });
    text += ".SH OPTIONS\n";
    for (const auto &option : options)
        text += ".TP\n.B " + roff(heading_of(option)) + roff(option.help);
    text += ".SH EXAMPLES\n";
    for (const auto &example : examples)
        text += ".TP\n" + roff(example.purpose) + ".nf\n" + roff(example.line) + ".fi\n";
    return text + ".SH SEE ALSO\n.BR radixrank (1),\n.BR radixrank (7)\n";
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option> &second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

void print(const std::string &text) { print_verbatim(controls_escaped(text, "\n")); }

void print_verbatim(const std::string &text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw Error(std::string("cannot write the output: ") +
                        (errno == ENOSPC ? "the disk is full" : std::strerror(errno)) + ".",
                    "", Fault::system);
}

} // namespace radixrank
