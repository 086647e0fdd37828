// What an executable or a library defines and asks for.
#pragma once

#include "core/base/text.hpp"

#include <optional>
#include <set>
#include <string>

namespace radixrank {

struct ElfFile {
    // Nothing if the file is not an ELF file of this machine's kind.
    static std::optional<ElfFile> read(const std::string &path);

    // It names a loader, or needs libraries, as a Python extension does that has no loader.
    bool is_dynamic = false;
    // From both symbol tables; only names that matter to a diagnosis are kept.
    std::set<std::string> defined;
    std::set<std::string> wanted;
    // Of the defined ones, those that other files can bind to.
    std::set<std::string> exported;
    std::set<std::string> exported_functions;
};

struct Libraries {
    Words paths; // in the loader's order
    Words missing;
};

// What ldd says.
Libraries libraries_of(const std::string &program);

} // namespace radixrank
