// Rank 0's part in start-up: it alone reads files, decides and speaks, so that the job has one
// decision and one message. It makes no MPI call.
#pragma once

#include "core/base/error.hpp"
#include "core/plan/learnt_plan.hpp"
#include "core/plan/placed_run.hpp"
#include "runtime/startup/node_probe.hpp"
#include "runtime/startup/process_info.hpp"

#include <memory>

namespace radixrank {

struct StartMode {
    bool linked;      // the program may call radixrank.h, which needs the job layout
    bool in_session;  // MPI_Init has not been called
    bool layout_only; // for radixrank.h, after start-up: nothing moves, and nothing ends the job
    // These three are as in rr_job_facts.
    bool switched_off = false;
    bool has_session = false;
    std::uint64_t open_files = 0;
};

struct SnapshotPlan {
    bool is_rank_0() const { return leads_node && node == 0; }

    std::string folder; // which the first rank of each node must see; empty if nothing is written
    std::string name;   // of this job, among others that use the folder
    int first_seconds = 0;
    int nodes = 0;
    int node = 0; // these three are of this rank
    int node_size = 0;
    bool leads_node = false;
};

struct RecordingPlan {
    // On all ranks.
    SnapshotPlan snapshots;
    std::string run_path; // under LEARN, as Learner gives it

    // On rank 0 only.
    std::string folder; // RECORD's, or empty
    std::shared_ptr<Learner> learner;
    JobIdentity identity = {};
    std::string order;
    std::optional<PlacedRun> as_placed; // if the launcher has applied the order
    std::string launch_line;
    Words ties;                               // that the ranks start with
    std::vector<int> programs;                // as in RecordedJob
    std::vector<BindingFault> binding_faults; // worst first; empty if hwloc has not run
    bool summary = false;                     // the verdict is to be said at the end
    AdviceOptions advice_options = {};        // only with `summary`
};

struct Instruction {
    bool probe = false;
    int node = 0;
    bool routing = false; // the nodes' leaders help to place ranks on the network
    bool leads_node = false;
    int node_size = 0;
    bool inspect = false;
    bool find_ties = false;
    bool gets_one_gpu = false;
};

struct RankAssignment {
    int exit_status = 0; // the job ends if this is not 0
    bool failed = false; // under ON_ERROR=warn: go back to the launcher's binding
    bool reorder = false;
    bool has_pins = false; // the cores of the processes that LEARN pins follow
    int rank = 0;
    bool has_layout = false; // the job layout and the features follow
    Vendor vendor = {};
    std::array<char, 64> gpu = {}; // empty to leave the GPUs alone
};

// Call these in order. Their lists are by launcher rank.
class Coordinator {
public:
    explicit Coordinator(const StartMode &mode) : mode_(mode) {}

    void load_settings();
    std::vector<Instruction> register_processes(const std::vector<std::string> &infos);
    void note_ties(const std::vector<std::string> &parts);
    Selection selection() const;
    void locate(const std::vector<std::string> &probes);
    std::vector<RankAssignment> decide(const GroupPlacer &place);
    void write_inspection(const std::vector<std::string> &parts) const;

    // For a start-up that fails at any point. If it cannot write a report that says so, it removes
    // the file, since neither an older report nor this run's first may stand for what was not
    // applied.
    void withdraw_report(const char *cause) noexcept;

    void withdraw_run() noexcept;

    bool ends_job(rr_trouble trouble) const;

    const Settings &settings() const { return settings_; }
    const RecordingPlan &recording_plan() const { return recording_; }
    // Null unless the site is to be told of its end.
    const std::shared_ptr<NotedStep> &unwatched_run() const { return unwatched_run_; }
    // By launcher rank, the cores that LEARN pins it to, or nothing. It may be empty.
    const Words &pins() const { return pins_; }
    // Serialized; empty unless the ranks are to get it.
    const std::string &job_layout() const { return job_layout_; }

private:
    // After the first error, further steps are skipped.
    template <class Step>
    void attempt(Step step);
    bool may_record() const { return settings_.features.record || !settings_.learn.empty(); }
    void read_settings();
    void prepare_recording_folder();
    std::vector<int> kinds_that_keep_gpus() const;
    void follow_site_config();
    bool start_in_folder(const std::string &folder,
                         const std::function<void(const std::string &part)> &start) const;
    void note_unwatched_run();
    void ask_learner(const Placement &launch);
    void plan_recording(const Plan &plan);
    void write_report(const Settings &settings, const Plan &plan) const;
    void report_failure() const;

    StartMode mode_;
    std::vector<ProcessInfo> processes_;
    std::vector<int> gpus_seen_; // at least 1; empty unless ties were looked for
    std::vector<RoomOfProcess> room_;
    Words pins_;
    std::string selection_warning_;
    bool is_registered_ = false;
    bool probes_only_for_site_ = false; // whose failure is then none of the user's
    Job job_;
    Settings settings_;
    std::string job_layout_;
    RecordingPlan recording_;
    std::shared_ptr<NotedStep> unwatched_run_;
    std::optional<Error> error_;
};

} // namespace radixrank
