// Advice as it is shown: in the terminal, as JSON, and as a web page.
#pragma once

#include "core/advice/advice.hpp"
#include "core/advice/level_totals.hpp"
#include "core/learn/verdict.hpp"
#include "tool/draw/table.hpp"
#include "tool/launch/injection.hpp"

namespace radixrank {

// How `advise` was called, as far as the command that applies its advice must know.
struct AdviceRequest {
    std::string radixrank;      // the command's own name or path
    std::string profile;        // the recording's path
    std::string map_file;       // where the best map was written; may be empty
    bool own_hierarchy = false; // the user stated one, which a job must then state too
    Words settings = {};        // the options that auto has too
    Words repeat = {}; // if auto would advise otherwise: all options, to write the map with
    std::optional<Verdict> of_learn = {}; // if the recording is in an entry of LEARN's
};

struct AdviceReport {
    std::string text(int top) const;
    std::string json() const;
    std::string html() const;

    // Sentences, in advice_explanation.cpp. Each string is a paragraph.
    std::string introduction() const;
    std::string bottleneck() const;
    std::string verdict() const;
    std::string saving() const; // empty if the default is best
    Words remarks() const;
    std::string name_of(const Candidate &candidate) const;
    std::string refusal_of(const Candidate &candidate) const; // empty if it is allowed
    std::string resource_of(const PhasePrediction &phase) const;

    // In advice_command.cpp.
    std::string order_value(const Candidate &candidate) const; // for RADIXRANK_ORDER
    std::string command_for(const Candidate &candidate) const; // empty for the default
    std::string command_heading() const;
    std::string portable_offer() const; // empty if there is none

    // Tables, in advice_tables.cpp. One that has nothing to show is only its heading.
    std::vector<Row> ranking(int top) const;
    std::vector<Row> phase_rows() const;
    std::vector<Row> level_rows() const;
    std::vector<Row> communicator_rows() const;

    LevelTotals totals_of(const Candidate &candidate) const;
    double share_of_default(const Candidate &candidate) const; // of its predicted time
    std::optional<double> saving_of_run() const; // at most, as a share of the recorded run
    std::optional<std::vector<int>> node_tile(const Candidate &candidate) const;
    int slowest_phase() const; // by default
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
