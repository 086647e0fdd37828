// Tells our files from users' in a folder that both may use. A name proves nothing, so a file is
// replaced or removed only if it also starts as ours do.
#pragma once

#include "core/base/json.hpp"

namespace radixrank {

// How a kind of file starts. Blanks do not count.
struct FileMark {
    static FileMark of_json(const std::string &format, int version);

    std::string start;
    int latest_version = 0; // if a version follows
};

// One that is cut short within its mark is ours, since it holds nothing to lose.
enum class Origin { absent, ours, later_release, foreign };

// Throws if the file cannot be read just now.
Origin origin_of(const std::string &path, const FileMark &mark);

// Throws unless the file is ours or absent.
void require_replaceable(const std::string &path, const FileMark &mark);

// Whether it is then gone.
bool remove_if_ours(const std::string &path, const FileMark &mark);

// Whether the file is a draft of write_file, or scratch_prefix and a unique name start its own.
bool is_scratch_name(std::string_view name);
constexpr std::string_view scratch_prefix = ".snapshot-";

// Those that killed jobs have left.
void remove_abandoned_scratch(const std::string &folder);

enum class FileState { absent, sound, damaged };

// Calls use(document). Throws unless the file is absent, or is ours and can be read just now.
FileState visit_own_json(const std::string &path, const std::string &format, int version,
                         const std::function<void(const Json &)> &use);

} // namespace radixrank
