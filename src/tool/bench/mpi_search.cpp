#include "tool/bench/mpi_search.hpp"

#include "tool/launch/process.hpp"

#include <filesystem>

#include <fnmatch.h>
#include <glob.h>

namespace radixrank {
namespace {

namespace fs = std::filesystem;

void add_new_files(Words &paths, const Words &more) {
    for (const auto &path : more) {
        std::error_code ignored;
        const auto is_same = [&](const auto &other) {
            return fs::equivalent(path, other, ignored);
        };
        if (fs::exists(path, ignored) && std::none_of(paths.begin(), paths.end(), is_same))
            paths.push_back(path);
    }
}

bool name_matches(const fs::path &path, const char *pattern) {
    return fnmatch(pattern, path.filename().c_str(), FNM_EXTMATCH) == 0;
}

Words files_matching(const fs::path &folder, const std::string &pattern) {
    std::string literal;
    for (const char c : fs::absolute(folder).string())
        literal += contains(std::string_view("*?[{\\"), c) ? std::string{'\\', c} : std::string{c};
    glob_t found{};
    glob((fs::path(literal) / pattern).c_str(), GLOB_BRACE, nullptr, &found);
    Words files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return files;
}

// Only sonames such as libmpi.so.12 count: libmpi.so may be a linker script, or on Debian another
// MPI's. Cray names its libraries after the compiler. An MPI that has both is taken with its own
// ABI, and not with the standard one.
Words mpi_libraries_in(const fs::path &folder, const std::string &subfolders = "") {
    const std::string version = ".so.{[0-9],[0-9][0-9]}";
    const Words own = files_matching(
        folder, subfolders + "libmpi{,ch,_{amd,aocc,cray,gnu,intel,nvidia}*}" + version);
    return own.empty() ? files_matching(folder, subfolders + "libmpi_abi" + version) : own;
}

// The libraries that were installed with an mpiexec or an mpicc. lib/release is Intel MPI's. Debian
// has two MPIs in one prefix, and tells their programs apart by name.
Words mpi_libraries_of(const std::string &program) {
    if (program.empty())
        return {};
    const fs::path target = fs::canonical(program);
    const bool of_mpich = name_matches(target, "*.@(mpich|hydra)");
    const bool of_open_mpi = name_matches(target, "@(*.openmpi|orterun|prterun|opal_wrapper)");
    // Open MPI's mpirun may be a link to a launcher with a prefix of its own.
    for (const fs::path &bin :
         {target.parent_path(), fs::canonical(fs::absolute(program).parent_path())}) {
        Words libraries;
        for (const auto &library :
             mpi_libraries_in(bin.parent_path(), "{lib/release,lib64,lib,lib/*-linux-*}/"))
            if (name_matches(library, "libmpi.so.[24]0") ? !of_mpich : !of_open_mpi)
                libraries.push_back(library);
        if (!libraries.empty())
            return libraries;
    }
    return {};
}

// An update of the MPI replaces libmpi.so.12.2.2, but keeps libmpi.so.12.
Words with_sonames_first(const Words &libraries) {
    Words paths;
    for (const auto &library : libraries) {
        fs::path soname = library;
        while (name_matches(soname, "*.so.*.*"))
            soname.replace_extension();
        paths.insert(paths.end(), {soname, library});
    }
    return paths;
}

} // namespace

Words likely_mpi_libraries(const Launch &launch, const Words &built_with) {
    Variables environment = launch.environment;
    const auto libraries_of_program = [&](const std::string &name) {
        return mpi_libraries_of(find_program(name, environment["PATH"]));
    };
    Words libraries;
    for (auto word = launch.command.begin(); word != launch.command.end() && libraries.empty();
         ++word) {
        if (const auto equals = word->find('='); equals != std::string::npos)
            environment[word->substr(0, equals)] = word->substr(equals + 1); // as after env
        if (name_matches(*word, "@(mpiexec|mpirun|orterun|prterun)*"))
            add_new_files(libraries, libraries_of_program(*word));
    }
    // If a launcher's own MPI fails, the user wants to hear of it, and not another MPI's figures.
    const bool is_certain = !libraries.empty();
    if (!is_certain)
        for (const char *variable : {"LD_LIBRARY_PATH", "CRAY_LD_LIBRARY_PATH"})
            for (const auto folder : split(environment[variable], ":"))
                add_new_files(libraries, folder.empty() ? Words() : mpi_libraries_in(folder));
    // A build for one MPI is meant for that one, whatever starts it.
    if (built_with.size() == 1)
        add_new_files(libraries, with_sonames_first(built_with));
    if (!is_certain) {
        for (const char *name : {"mpicc", "mpiexec", "mpiexec.mpich", "mpiexec.openmpi"})
            add_new_files(libraries, libraries_of_program(name));
        add_new_files(libraries, with_sonames_first(built_with));
    }
    return libraries;
}

} // namespace radixrank
