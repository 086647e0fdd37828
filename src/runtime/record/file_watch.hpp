// Sees the files that the program opens. One that is opened for writing is a tie: it may lie on the
// node's own disk, or be written for the whole node.
#pragma once

#include "abi/runtime_interface.h"

namespace radixrank {

inline decltype(rr_services::intercept) intercept_function = nullptr;

void start_file_watch() noexcept;

// Equal for ranks that have read the same files from their nodes' own disks, the system's apart.
std::uint64_t local_files_read();

} // namespace radixrank
