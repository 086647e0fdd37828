// Rank 0's part in start-up: it alone reads files, decides and speaks, so that the job has one
// decision and one message. It makes no MPI call.
#pragma once

#include "core/base/error.hpp"
#include "core/placement/plan.hpp"
#include "runtime/introduction.hpp"
#include "runtime/survey.hpp"

namespace radixrank {

struct Instruction {
    bool survey = false;
    int node = 0;
};

struct Verdict {
    int exit_status = 0; // the job ends if this is not 0
    bool failed = false; // under ON_ERROR=warn: go back to the launcher's binding
    bool reorder = false;
    int rank = 0;
};

// Call these in order. Their lists are by launcher rank.
class Coordinator {
public:
    std::vector<Instruction> meet(const std::vector<std::string> &introductions);
    Selection selection() const;
    void locate(const std::vector<std::string> &surveys);
    std::vector<Verdict> decide();

private:
    // After the first error, further steps are skipped.
    template <class Step>
    void attempt(Step step);
    void write_report(const Settings &settings, const Plan &plan) const;
    void report_failure() const;

    std::vector<Introduction> processes_;
    std::vector<std::string> surveyed_cores_; // empty if there was no survey
    Job job_;
    Settings settings_;
    std::optional<Error> error_;
};

} // namespace radixrank
