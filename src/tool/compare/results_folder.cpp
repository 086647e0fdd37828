#include "tool/compare/results_folder.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"

#include <filesystem>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace radixrank {

namespace fs = std::filesystem;

ResultsFolder::ResultsFolder(const std::string &folder) : folder_(folder) {
    make_folder(folder);
    lock_ = open(path(".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    // Some parallel file systems have no locks; only a refusal counts.
    if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock_);
        throw Error("another comparison is using " + quote(folder) + ".",
                    "Wait for it, or name another folder with --output.");
    }
}

ResultsFolder::~ResultsFolder() {
    if (lock_ >= 0)
        close(lock_);
}

std::optional<Results> ResultsFolder::load() const {
    if (!fs::exists(path("results.json")))
        return std::nullopt;
    return Results::read(path("results.json"));
}

void ResultsFolder::save(const Results &results) const {
    write_file(path("results.json"), results.json());
    write_file(path("results.csv"), results.csv());
    write_file(path("chart.svg"), results.chart());
}

std::string ResultsFolder::archive() const {
    std::string target;
    for (const char *name : {"results.json", "results.csv", "chart.svg", "failed"}) {
        if (!fs::exists(path(name)))
            continue;
        if (target.empty())
            make_folder(target = unused("earlier-", ""));
        fs::rename(path(name), target + "/" + name);
    }
    return target;
}

std::string ResultsFolder::keep(const std::string &log) const {
    make_folder(path("failed"));
    std::string target = unused("failed/run-", ".log");
    std::error_code never_written;
    fs::rename(log, target, never_written);
    return target;
}

void ResultsFolder::keep_beside(const std::string &log, const std::string &file,
                                const char *ending) {
    std::error_code never_written;
    fs::copy_file(file, fs::path(log).replace_extension(ending), never_written);
}

std::string ResultsFolder::unused(const std::string &stem, const std::string &ending) const {
    for (int number = 1;; number++)
        if (std::string name = path(stem + std::to_string(number) + ending); !fs::exists(name))
            return name;
}

} // namespace radixrank
