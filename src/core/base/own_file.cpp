#include "core/base/own_file.hpp"

#include "core/base/folder.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

// A crash can leave zeros where a file's text was to be.
std::string without_blanks(std::string_view text) {
    std::string kept;
    std::copy_if(text.begin(), text.end(), std::back_inserter(kept), [](char c) {
        return std::string_view(" \t\r\n\0", 5).find(c) == std::string_view::npos;
    });
    return kept;
}

// `text` is the file's start, and `size` its length.
Origin origin_by_text(std::string_view text, std::size_t size, const FileMark &mark) {
    const std::string head = without_blanks(text.substr(0, 400));
    const std::string start = without_blanks(mark.start);
    if (!starts_with(head, start)) {
        const bool is_cut_short = text.size() >= size && starts_with(start, without_blanks(text));
        return is_cut_short ? Origin::ours : Origin::foreign;
    }
    const bool is_later = mark.latest_version > 0 &&
                          std::strtol(&head[start.size()], nullptr, 10) > mark.latest_version;
    return is_later ? Origin::later_release : Origin::ours;
}

// Leaves the file's start in `text`, or with `whole`, all of one that is ours.
Origin read_own(const std::string &path, const FileMark &mark, bool whole, std::string &text) {
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0) {
        if (errno == ENOENT)
            return Origin::absent;
        throw_file_error("read", path, "Check the path and its permissions.");
    }
    if (!S_ISREG(status.st_mode))
        return Origin::foreign;
    try {
        InputFile file(path, SIZE_MAX);
        file.append_block(text);
        const Origin origin = origin_by_text(text, status.st_size, mark);
        while (whole && origin == Origin::ours && file.append_block(text))
            continue;
        return origin;
    } catch (const Error &) {
        if (!path_exists(path) && errno == ENOENT) // another job has just removed it
            return Origin::absent;
        throw;
    }
}

void refuse_unless_ours(Origin origin, const std::string &path) {
    if (origin == Origin::later_release)
        throw Error(quote(path) + " is from a later release, and is left as it is.",
                    "Upgrade radixrank, or name another folder.");
    if (origin == Origin::foreign)
        throw Error(quote(path) + " is not a file of radixrank's, and is left as it is.",
                    "Move it away, or name another folder.");
}

} // namespace

FileMark FileMark::of_json(const std::string &format, int version) {
    return {.start = R"({"format": ")" + format + R"(", "version":)", .latest_version = version};
}

Origin origin_of(const std::string &path, const FileMark &mark) {
    std::string head;
    return read_own(path, mark, false, head);
}

void require_replaceable(const std::string &path, const FileMark &mark) {
    refuse_unless_ours(origin_of(path, mark), path);
}

bool remove_if_ours(const std::string &path, const FileMark &mark) {
    try {
        const Origin origin = origin_of(path, mark);
        return origin == Origin::absent || (origin == Origin::ours && ::unlink(path.c_str()) == 0);
    } catch (const Error &) {
        return false;
    }
}

bool is_scratch_name(std::string_view name) {
    const auto parts = split(name, ".");
    if (parts.size() > 2 && parts.back() == "tmp")
        return is_unique_name(parts[parts.size() - 2]);
    return starts_with(name, scratch_prefix) &&
           is_unique_name(split(name.substr(scratch_prefix.size()), "-").front());
}

void remove_abandoned_scratch(const std::string &folder) {
    for (const auto &name : names_starting_with(folder, ""))
        if (const std::string path = folder + "/" + name;
            is_scratch_name(name) && is_abandoned(path))
            remove_plain_file(path.c_str());
}

FileState visit_own_json(const std::string &path, const std::string &format, int version,
                         const std::function<void(const Json &)> &use) {
    std::string text;
    const Origin origin = read_own(path, FileMark::of_json(format, version), true, text);
    refuse_unless_ours(origin, path);
    if (origin == Origin::absent)
        return FileState::absent;
    try {
        visit_json_text(text, format, version, "", use);
        return FileState::sound;
    } catch (const Error &) {
        return FileState::damaged;
    }
}

} // namespace radixrank
