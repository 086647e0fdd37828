#include "tool/doctor/installation.hpp"

#include "core/base/text.hpp"

#include <algorithm>
#include <filesystem>

namespace radixrank {
namespace {

const char *const serve_more = "Use the binary archive, which serves every MPI, or add that MPI's "
                               "compiler to the build: ./configure MPICC=\"... ITS_MPICC\"";

bool file_exports(const void *file, const char *name) {
    return static_cast<const ElfFile *>(file)->exported.count(name) != 0;
}

bool exports(const std::string &path, const char *name) {
    const auto file = ElfFile::read(path);
    return file && file_exports(&*file, name);
}

} // namespace

rr_abi abi_of(const ElfFile &mpi) { return rr_abi_of(&mpi, file_exports); }

bool is_fortran_binding(const ElfFile &file) { return rr_is_fortran_binding(&file, file_exports); }

Installation::Installation(std::string library) : library_(std::move(library)) {
    for (const rr_abi abi : {RR_MPICH, RR_OPEN_MPI, RR_STANDARD_ABI})
        if (std::filesystem::exists(runtime_of(abi)))
            abis_.push_back(abi);
}

std::string Installation::runtime_of(rr_abi abi) const {
    return std::filesystem::canonical(library_).replace_filename(
        "libradixrank-runtime-" + std::string(rr_abi_name(abi)) + ".so");
}

Finding Installation::examine() const {
    const auto finding = [&](Finding::Status status, const std::string &text) {
        return Finding{.subject = "build", .status = status, .text = printable(library_) + text};
    };
    if (!exports(library_, "radixrank_version"))
        return finding(Finding::Status::problem, " is not radixrank's library.");
    if (abis_.empty())
        return finding(Finding::Status::problem,
                       " has no libradixrank-runtime-*.so beside it.\nInstall radixrank again.");
    for (const rr_abi abi : abis_)
        if (const Words missing = libraries_of(runtime_of(abi)).missing; !missing.empty())
            return finding(Finding::Status::problem,
                           " needs " + printable(join(missing, ", ")) + ", which cannot be found.");
    std::string titles = rr_abi_title(abis_.front());
    for (std::size_t i = 1; i < abis_.size(); i++)
        titles += (i + 1 < abis_.size() ? ", " : " and ") + std::string(rr_abi_title(abis_[i]));
    return finding(Finding::Status::ok, " is for " + titles + ".");
}

std::string Installation::objection_to(const ElfFile &mpi) const {
    const rr_abi abi = abi_of(mpi);
    if (abi == RR_UNKNOWN_ABI)
        return rr_why_unknown(&mpi, file_exports);
    if (std::find(abis_.begin(), abis_.end(), abi) == abis_.end())
        return "has " + std::string(rr_abi_title(abi)) + ", but this build is not for that.\n" +
               serve_more;
    if (file_exports(&mpi, RR_LARGE_COUNTS_FUNCTION) &&
        !exports(runtime_of(abi), RR_NAME_OF(RR_LARGE_COUNTS_MARK)))
        return std::string("has large counts, but this build is for an MPI without.\n") +
               serve_more;
    return "";
}

} // namespace radixrank
