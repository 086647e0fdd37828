// The folder in which a comparison keeps its files.
#pragma once

#include "tool/compare/results.hpp"

#include <optional>

namespace radixrank {

class ResultsFolder {
public:
    // Makes the folder. Throws if it cannot, or if another comparison is using it.
    explicit ResultsFolder(const std::string &folder);
    ResultsFolder(const ResultsFolder &) = delete;
    ResultsFolder &operator=(const ResultsFolder &) = delete;
    ~ResultsFolder();

    std::string path(const std::string &name) const { return folder_ + "/" + name; }

    std::optional<Results> load() const;
    void save(const Results &results) const;

    // Moves the files of an earlier comparison to a subfolder, which it returns; "" if none.
    std::string archive() const;

    // Moves a failed run's output to a name of its own, and returns that.
    std::string keep(const std::string &log) const;

    // Copies a file that the run may have written, to the name of its kept `log` with `ending`.
    static void keep_beside(const std::string &log, const std::string &file, const char *ending);

private:
    std::string unused(const std::string &stem, const std::string &ending) const;

    std::string folder_;
    int lock_ = -1;
};

} // namespace radixrank
