// Advice as it is shown: in the terminal, as JSON, and as a web page.
#pragma once

#include "core/advice/advice.hpp"
#include "tool/draw/table.hpp"

namespace radixrank {

struct AdviceReport {
    std::string text(int top) const;
    std::string json() const;
    std::string html() const;

    // The parts that the text and the page share.
    std::string introduction() const;
    std::string verdict() const;
    std::string settings_line() const; // empty if the default is best
    std::vector<Row> ranking(int top) const;
    std::vector<Row> level_rows() const;
    std::vector<Row> communicator_rows() const; // only a heading if none has collectives

    const Recording &recording;
    const MappingTarget &target;
    const Advice &advice;
    std::string profile;  // the recording's path
    std::string map_file; // where the best map was written; may be empty
    bool own_hierarchy;   // the user stated one, which a job must then state too
};

} // namespace radixrank
