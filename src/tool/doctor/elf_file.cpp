#include "tool/doctor/elf_file.hpp"

#include "core/base/file.hpp"
#include "core/base/text.hpp"
#include "tool/launch/process.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>

#include <link.h>

namespace radixrank {
namespace {

// Reads parts of a file, and gives nothing for a part that lies outside it. libelf would replace
// only this class, since it leaves the walk over sections and symbols to its caller.
class Parts {
public:
    explicit Parts(const std::string &path) : in_(path, std::ios::binary | std::ios::ate) {
        size_ = std::max<std::streamoff>(in_.tellg(), 0);
    }

    template <class Item>
    std::vector<Item> read(std::uint64_t offset, std::uint64_t count) {
        if (offset > size_ || count > (size_ - offset) / sizeof(Item))
            return {};
        std::vector<Item> items(count);
        in_.seekg(static_cast<std::streamoff>(offset));
        in_.read(reinterpret_cast<char *>(items.data()),
                 static_cast<std::streamsize>(count * sizeof(Item)));
        return items;
    }

    std::string text(const ElfW(Shdr) & section) {
        const auto bytes = read<char>(section.sh_offset, section.sh_size);
        return {bytes.begin(), bytes.end()};
    }

private:
    std::ifstream in_;
    std::uint64_t size_ = 0;
};

std::string_view name_at(const std::string &names, std::size_t offset) {
    return offset < names.size() ? names.c_str() + offset : "";
}

bool matters(std::string_view name) {
    const std::string word = lower(name);
    return word.find("mpi") != std::string::npos || starts_with(word, "radixrank_");
}

} // namespace

std::optional<ElfFile> ElfFile::read(const std::string &path) {
    Parts parts(path);
    const auto header = parts.read<ElfW(Ehdr)>(0, 1);
    if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0 ||
        header[0].e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
        return std::nullopt;
    ElfFile file;
    for (const auto &segment : parts.read<ElfW(Phdr)>(header[0].e_phoff, header[0].e_phnum))
        file.is_dynamic = file.is_dynamic || segment.p_type == PT_INTERP;

    const auto sections = parts.read<ElfW(Shdr)>(header[0].e_shoff, header[0].e_shnum);
    for (const auto &section : sections) {
        if (section.sh_type == SHT_DYNAMIC)
            for (const auto &entry :
                 parts.read<ElfW(Dyn)>(section.sh_offset, section.sh_size / sizeof(ElfW(Dyn))))
                file.is_dynamic = file.is_dynamic || entry.d_tag == DT_NEEDED;
        if ((section.sh_type != SHT_DYNSYM && section.sh_type != SHT_SYMTAB) ||
            section.sh_link >= sections.size())
            continue;
        const std::string names = parts.text(sections[section.sh_link]);
        for (const auto &symbol :
             parts.read<ElfW(Sym)>(section.sh_offset, section.sh_size / sizeof(ElfW(Sym)))) {
            const auto name = split(name_at(names, symbol.st_name), "@").front();
            if (!matters(name))
                continue;
            (symbol.st_shndx == SHN_UNDEF ? file.wanted : file.defined).emplace(name);
            if (symbol.st_shndx == SHN_UNDEF || section.sh_type != SHT_DYNSYM)
                continue;
            file.exported.emplace(name);
            if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT)
                file.exported_functions.emplace(name);
        }
    }
    return file;
}

Libraries libraries_of(const std::string &program) {
    const TemporaryFolder scratch(std::filesystem::temp_directory_path().string());
    Launch ldd{{"ldd", std::filesystem::absolute(program).string()}, current_environment()};
    ldd.environment.erase("LD_PRELOAD");
    run_logged(ldd, scratch.path("out"), 20);
    const std::string output = read_text_file(scratch.path("out"), mebibyte);
    Libraries libraries;
    for (const auto line : split(output, "\n")) {
        const auto arrow = line.find(" => ");
        const auto rest = arrow == std::string_view::npos ? line : line.substr(arrow + 4);
        if (rest == "not found")
            libraries.missing.emplace_back(line.substr(0, arrow));
        else if (starts_with(rest, "/"))
            libraries.paths.emplace_back(rest.substr(0, rest.rfind(" (")));
    }
    return libraries;
}

} // namespace radixrank
