// What Open MPI's monitoring writes: a report from each rank, in a file of its own or in a log.
#pragma once

#include "core/matrix/matrix.hpp"
#include "core/matrix/previewed_lines.hpp"

namespace radixrank {

bool is_monitoring_output(const PreviewedLines &lines);

// The files PREFIX.RANK.prof, where `path` is PREFIX or their folder. None if `path` is a file.
// Throws if a folder holds those of several runs.
Words monitoring_files(const std::string &path);

// Both throw unless every rank's report is there.
Matrix read_monitoring_output(PreviewedLines &lines, std::optional<int> ranks);
Matrix read_monitoring_files(const std::string &path, std::size_t longest_file,
                             std::optional<int> ranks);

} // namespace radixrank
