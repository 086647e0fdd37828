// The folder in which a comparison keeps its files.
#pragma once

#include "tool/compare/results.hpp"

#include <optional>

namespace radixrank {

class Store {
public:
    // Makes the folder. Throws if it cannot, or if another comparison is using it.
    explicit Store(const std::string &folder);
    Store(const Store &) = delete;
    Store &operator=(const Store &) = delete;
    ~Store();

    std::string path(const std::string &name) const { return folder_ + "/" + name; }

    std::optional<Results> load() const;
    void save(const Results &results) const;

    // Moves the files of an earlier comparison to a subfolder, which it returns; "" if none.
    std::string archive() const;

    // Moves a failed run's output to a name of its own, and returns that.
    std::string keep(const std::string &log) const;

private:
    std::string unused(const std::string &stem, const std::string &ending) const;

    std::string folder_;
    int lock_ = -1;
};

} // namespace radixrank
