// Which MPIs an installed libradixrank.so can reorder.
#pragma once

#include "abi/abis.h"
#include "tool/doctor/elf_file.hpp"
#include "tool/doctor/finding.hpp"

#include <vector>

namespace radixrank {

class Installation {
public:
    explicit Installation(std::string library);

    // Those that have a runtime library beside it.
    const std::vector<rr_abi> &abis() const { return abis_; }

    Finding examine() const;

    // Words that go on from "PROGRAM uses LIBRARY, which", if there is no runtime for that MPI.
    // Else empty.
    std::string objection_to(const ElfFile &mpi) const;

private:
    std::string runtime_of(rr_abi abi) const;

    std::string library_;
    std::vector<rr_abi> abis_;
};

rr_abi abi_of(const ElfFile &mpi);
bool is_fortran_binding(const ElfFile &file);

} // namespace radixrank
