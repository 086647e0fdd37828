// A launch line, taken apart into its launcher, that one's options, and its programs.
#pragma once

#include "tool/launch/launch.hpp"

namespace radixrank {

// Of a launcher's options. The fields have names without dashes, and blanks between them.
struct OptionSyntax {
    std::string_view commands; // as in the table of launchers
    bool has_short_options;    // a value may follow one letter at once, as in -n16
    std::string_view counting; // they give the number of ranks
    std::string_view placing;  // they choose hosts or cores, and take a value
    std::string_view placing_flags;
    std::string_view
        redirecting;          // they take the ranks' output elsewhere or run a script, by a value
    std::string_view folders; // in which the program may lie
    std::string_view flags;   // common ones that take no value
    std::string_view naming;  // further ones whose value could pass for a program
    std::string_view with_pairs; // they take a name and a value
    std::string_view with_files; // they name a file that holds the programs
};

class LaunchLine {
public:
    using Kind = std::string_view OptionSyntax::*;

    // Throws unless it has a launcher, and programs that can be found.
    explicit LaunchLine(const Words &words);

    bool has(Kind kind) const;
    bool has_bind() const;                       // each program is behind `radixrank bind`
    bool runs(const std::string &command) const; // as a program, or one of its arguments
    void remove(Kind kind);

    // In front of the user's.
    void add_options(const Words &words);

    // For `radixrank bind`, which is put in front of each program unless it is there. One that is
    // put there gets `more` too.
    void bind_with(const Words &options, const Words &more = {});

    // Each rank gets these NAME=VALUE.
    void set_for_ranks(const Words &assignments);

    // What stands before a `radixrank bind` of the user's stays, and so does that.
    void replace_programs(const Words &command);

    Words words() const;

private:
    struct Option {
        std::string name;
        Words words;
    };

    // Of a line with colons, one for each program.
    struct Part {
        std::vector<Option> options = {};
        Words bind = {}; // up to its "--"; empty if there is none
        Words command = {};
    };

    bool is(Kind kind, const std::string &name) const;
    bool is_program(const std::string &word) const;
    Option option_at(Words::const_iterator first, Words::const_iterator end) const;
    Part part_of(Words::const_iterator first, Words::const_iterator end);

    const OptionSyntax *syntax_ = nullptr;
    Words start_; // up to the launcher
    std::vector<Part> parts_;
    Words folders_ = {"."}; // Open MPI looks there too
    Words assignments_;
};

} // namespace radixrank
