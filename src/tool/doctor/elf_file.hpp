// What an executable or a library defines and asks for.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace radixrank {

struct ElfFile {
    // Nothing if the file is not an ELF file of this machine's kind.
    static std::optional<ElfFile> read(const std::string &path);

    bool dynamic = false; // it is started through the dynamic loader
    bool needs_libraries = false;
    // From both symbol tables; only names that matter to a diagnosis are kept.
    std::set<std::string> defined;
    std::set<std::string> wanted;
    bool mentions_init = false; // "MPI_Init" stands in its constant data
};

} // namespace radixrank
