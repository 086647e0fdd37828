// The Matrix Market files in a recording's folder.
#pragma once

#include "core/base/file.hpp"
#include "core/matrix/thinning.hpp"
#include "core/recording/recording.hpp"

#include <map>

namespace radixrank {

// The cure for any damage to a recording.
constexpr const char *record_again = "Record the run again with RADIXRANK_RECORD=FOLDER.";

// By file name.
using Checksums = std::map<std::string, std::string>;

std::string checksum_of(std::string_view text);

// Returns the file's checksum.
std::string write_with_checksum(const std::string &path, const TextWriter &writer);

// Throws unless the checksum found for a file is the one that the recording states.
void check_checksum(const std::string &path, const std::string &found, const std::string &stated);

std::vector<std::string> matrix_file_names();

// The lines that the file of that name starts with.
std::string start_of_matrix_file(const std::string &name);

Checksums write_matrices(const std::string &folder, const Recording &recording);

// Fills in the traffic of a recording that already knows its number of ranks. The files may be of
// any length: beyond `most_flows` pairs they are thinned.
void read_matrices(const std::string &folder, const Checksums &checksums, Recording &recording,
                   std::size_t most_flows = FlowCollector::most_exact_flows);

// A matrix file from elsewhere, as a recording with no job.
Recording recording_of_matrix(const std::string &path, std::optional<int> ranks);

} // namespace radixrank
