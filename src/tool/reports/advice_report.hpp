// Advice as it is shown: in the terminal, as JSON, and as a web page.
#pragma once

#include "core/advice/level_totals.hpp"
#include "core/advice/run_summary.hpp"
#include "tool/draw/table.hpp"
#include "tool/launch/injection.hpp"
#include "tool/reports/job_summary.hpp"

namespace radixrank {

// How `advise` was called, as far as the command that applies its advice must know.
struct AdviceRequest {
    std::string radixrank;      // the command's own name or path
    std::string profile;        // the recording's path
    std::string map_file;       // where the best map was written; may be empty
    bool own_hierarchy = false; // the user stated one, which a job must then state too
    Words settings = {};        // the options that auto has too
    Words repeat = {}; // if auto would advise otherwise: all options, to write the map with
    std::optional<JobSummary> of_learn = {}; // if the recording is in an entry of LEARN's
};

struct TitledTable {
    bool is_empty() const { return rows.size() < 2; }

    std::string title;
    std::vector<Row> rows;
};

struct AdviceReport {
    std::string text(int top) const;
    std::string json() const;
    std::string html() const;

    RunSummary summary() const;
    Words verdict() const; // what LEARN has measured, if anything, and then the summary

    // Sentences, in advice_explanation.cpp. Each string is a paragraph.
    std::string explanation() const; // the machine, and how the advice gains
    Words remarks() const;
    std::string refusal_of(const Candidate &candidate) const; // empty if it is allowed

    // In advice_command.cpp.
    std::string order_value(const Candidate &candidate) const; // for RADIXRANK_ORDER
    std::string command_for(const Candidate &candidate) const; // empty for the default
    std::string command_heading() const;
    std::string portable_offer() const; // empty if there is none

    // Tables, in advice_tables.cpp.
    TitledTable ranking(int top) const;
    TitledTable phase_table() const;
    TitledTable level_table() const;
    TitledTable communicator_table() const;

    LevelTotals totals_of(const Candidate &candidate) const;
    std::optional<std::vector<int>> node_tile(const Candidate &candidate) const;
    std::vector<const Communicator *> communicators_by_bytes() const;

    const Recording &recording;
    const Workload &workload;
    const MappingTarget &target;
    const Advice &advice;
    AdviceRequest request;
};

// As a whole number, without the sign.
std::string percent_text(double share);

} // namespace radixrank
