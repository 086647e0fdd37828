// A file that each run writes, and from which a figure is then read.
#pragma once

#include <string>

namespace radixrank {

class OutputFile {
public:
    // `option` is for messages.
    OutputFile(const std::string &option, const std::string &path) : option_(option), path_(path) {}
    OutputFile(const OutputFile &) = delete;
    OutputFile &operator=(const OutputFile &) = delete;

    // Puts back the user's own file if no run has left one in its place.
    ~OutputFile();

    // Before each run. Neither a time nor a size would tell a file written again from one that was
    // touched or appended to, so it is removed. The first call finds the user's own, which it only
    // renames, and returns the new name; otherwise "".
    std::string clear();

    const std::string &path() const { return path_; }

private:
    std::string option_;
    std::string path_;
    bool is_cleared_ = false;
    std::string original_; // where the user's own file was, behind any link
    std::string renamed_;
};

} // namespace radixrank
