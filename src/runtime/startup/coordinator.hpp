// Rank 0's part in start-up: it alone reads files, decides and speaks, so that the job has one
// decision and one message. It makes no MPI call.
#pragma once

#include "core/base/error.hpp"
#include "core/plan/plan.hpp"
#include "runtime/startup/introduction.hpp"
#include "runtime/startup/survey.hpp"

namespace radixrank {

struct Occasion {
    bool linked;     // the program may call radixrank.h, which needs a chart
    bool in_session; // MPI_Init has not been called
    bool chart_only; // for radixrank.h, after start-up: nothing moves, and nothing ends the job
};

struct Instruction {
    bool survey = false;
    int node = 0;
    bool routing = false; // the nodes' leaders help to place ranks on the network
    bool leads_node = false;
};

struct Verdict {
    int exit_status = 0; // the job ends if this is not 0
    bool failed = false; // under ON_ERROR=warn: go back to the launcher's binding
    bool reorder = false;
    int rank = 0;
    bool charted = false; // the atlas follows
    Features features = {};
    Vendor vendor = {};
    std::array<char, 64> gpu = {}; // empty to leave the GPUs alone
};

// Call these in order. Their lists are by launcher rank.
class Coordinator {
public:
    explicit Coordinator(const Occasion &occasion) : occasion_(occasion) {}

    std::vector<Instruction> meet(const std::vector<std::string> &introductions);
    Selection selection() const;
    void locate(const std::vector<std::string> &surveys);
    std::vector<Verdict> decide(const decltype(Site::place) &place);

    const Settings &settings() const { return settings_; }
    const Atlas &atlas() const { return atlas_; }

private:
    // After the first error, further steps are skipped.
    template <class Step>
    void attempt(Step step);
    void load_settings();
    void write_report(const Settings &settings, const Plan &plan) const;
    void report_failure() const;

    Occasion occasion_;
    std::vector<Introduction> processes_;
    std::vector<std::string> surveyed_cores_; // empty if there was no survey
    Job job_;
    Settings settings_;
    Atlas atlas_;
    std::optional<Error> error_;
};

} // namespace radixrank
