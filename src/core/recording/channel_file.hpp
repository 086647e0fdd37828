// A recording's channels.csv, which has a line for each stretch of each channel's ends.
#pragma once

#include "core/base/file.hpp"
#include "core/recording/recording.hpp"

namespace radixrank {

constexpr const char *channel_file_name = "channels.csv";
constexpr const char *channel_file_head =
    "rank,communicator,call,peer,stretch,calls,bytes,root,start,start_ns,finish,finish_ns\n";

void write_channels(const std::vector<ChannelEnd> &ends, const TextSink &sink);

// `recording` has its ranks and its communicators.
std::vector<ChannelEnd> read_channels(std::string_view text, const std::string &path,
                                      const Recording &recording);

} // namespace radixrank
