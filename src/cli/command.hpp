// A subcommand as data, which feeds the parser, the help and the man page.
#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <climits>
#include <map>

namespace radixrank {

struct Option {
    std::string name;  // "--order", or "program" for a plain argument
    std::string value; // "ORDER"; empty for a switch; ending in "..." for several
    std::string help;
    bool is_setting = false; // it stands for the RADIXRANK_ variable of that name
};

struct Example {
    std::string purpose;
    std::string line;
};

class Arguments {
public:
    bool has(const std::string &name) const { return values.count(name) != 0; }
    std::vector<std::string> all(const std::string &name) const;
    std::string text(const std::string &name, const std::string &otherwise = "") const;
    std::string required(const std::string &name) const;
    std::optional<int> number(const std::string &name, int least = 1, int most = INT_MAX) const;

    // parse(text), with the option named in any error.
    template <class Parse>
    auto read(const std::string &name, Parse parse) const {
        const std::string value = required(name);
        return from_source(name + " " + printable(value), [&] { return parse(value); });
    }

    std::string command;
    std::map<std::string, std::vector<std::string>> values;
    std::vector<std::string> settings;    // the options given that stand for variables
    std::vector<std::string> launch_line; // what follows "--"
};

struct Command {
    std::string name;
    std::string summary;
    std::string usage; // after the name
    std::string description;
    std::vector<Option> options;
    std::vector<Example> examples;
    int (*run)(const Arguments &);

    std::string help() const;
    std::string man_page() const;
};

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option> &second);

// To standard output, with control characters escaped. Throws if that fails, as on a full disk.
void print(const std::string &text);

// For a path that a shell takes, or for text in colour whose other parts are escaped.
void print_verbatim(const std::string &text);

Command advise_command();
Command bench_command();
Command bind_command();
Command compare_command();
Command doctor_command();
Command explain_command();
Command export_command();
Command jobs_command();
Command map_command();
Command orders_command();
Command run_command();
Command select_command();

} // namespace radixrank
