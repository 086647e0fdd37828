#include "runtime/startup/coordinator.hpp"

#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"
#include "core/config/environment.hpp"
#include "core/plan/job_layout.hpp"
#include "core/plan/report.hpp"
#include "core/topology/inspection.hpp"
#include "core/traffic/recording.hpp"

#include <cstring>
#include <filesystem>
#include <set>
#include <unordered_map>

namespace radixrank {
namespace {

int number_of(const std::string &name, std::unordered_map<std::string, int> &numbers) {
    return numbers.try_emplace(name, count_of(numbers)).first->second;
}

void remove_run_marker() {
    const char *path = std::getenv("RADIXRANK_RUN_MARKER");
    const char *slash = path ? std::strrchr(path, '/') : nullptr;
    if (slash && starts_with(slash + 1, run_marker_prefix))
        remove_plain_file(path);
}

} // namespace

template <class Step>
void Coordinator::attempt(Step step) {
    try {
        if (!error_)
            step();
    } catch (const Error &error) {
        error_ = error;
    }
}

void Coordinator::load_settings() {
    remove_run_marker();
    attempt([&] { read_settings(); });
}

void Coordinator::read_settings() {
    settings_.load(Environment(own_entries()).values, ReadSite::if_needed);
    if (mode_.layout_only) {
        // A stated hierarchy is of the whole job, and this may be only a part of it.
        Settings kept;
        kept.network = settings_.is_from_site("network") ? "" : settings_.network;
        kept.base = settings_.base;
        kept.hierarchy = settings_.hierarchy;
        kept.values = {{"order", {"none", ""}}};
        settings_ = std::move(kept);
    }
    if (!settings_.record.empty())
        from_source(settings_.source("record"), [&] { check_recording_folder(settings_.record); });
    if (mode_.in_session && !settings_.record.empty())
        say("warning: this program starts with a session. It is recorded only if it also calls "
            "MPI_Init.");
}

std::vector<Instruction> Coordinator::register_processes(const std::vector<std::string> &infos) {
    std::unordered_map<std::string, int> nodes;
    std::unordered_map<std::string, int> programs;
    std::unordered_map<std::string, int> commands;
    std::set<std::string> warnings;
    for (const auto &bytes : infos) {
        const ProcessInfo &process = processes_.emplace_back(ProcessInfo::deserialize(bytes));
        job_.positions.push_back({number_of(process.boot + process.host, nodes), {}});
        job_.programs.push_back(number_of(process.program, programs));
        job_.commands.push_back(number_of(process.program + " " + process.arguments, commands));
        if (job_.hosts.size() < nodes.size()) {
            job_.hosts.push_back(process.host);
            job_.slurm_names.push_back(process.slurm_name);
            job_.slurm_addresses.push_back(process.slurm_address);
            // A program that only asks for its layout has not asked for more levels.
            if (!mode_.layout_only)
                job_.slingshot_addresses.push_back(process.slingshot_addresses);
        }
        if (!mode_.layout_only && !process.warning.empty() && warnings.size() < 3 &&
            warnings.insert(process.warning).second)
            say(process.warning);
    }

    for (const auto &process : processes_)
        if (!error_ && !process.disagreement.empty())
            error_ = Error(process.disagreement, "");

    is_registered_ = true;
    job_.identity = JobIdentity::of_this_process();
    // One rank has nowhere to move. A session may already hold a group in the launcher's order.
    if (processes_.size() == 1 ||
        std::any_of(processes_.begin(), processes_.end(),
                    [](const ProcessInfo &process) { return process.has_session; }))
        settings_.learn.clear();

    const bool probe = !error_ && needs_locations(settings_, mode_.linked);
    const bool routing =
        !error_ && settings_.order.kind == OrderSpec::Kind::automatic && !settings_.routes.empty();
    std::vector<Instruction> instructions;
    int nodes_seen = 0;
    for (const auto &position : job_.positions) {
        instructions.push_back({.probe = probe,
                                .node = position.node,
                                .routing = routing,
                                .leads_node = position.node == nodes_seen,
                                .inspect = !settings_.inspection.empty()});
        nodes_seen = std::max(nodes_seen, position.node + 1);
    }
    return instructions;
}

Selection Coordinator::selection() const {
    return {.order = settings_.select,
            .source = settings_.source("select"),
            .cores_per_rank = settings_.cores_per_rank,
            .gpus = settings_.gpu};
}

void Coordinator::locate(const std::vector<std::string> &probes) {
    job_.gpus.resize(job_.hosts.size());
    for (std::size_t process = 0; process < probes.size(); process++) {
        const NodeProbe probe = NodeProbe::deserialize(probes[process]);
        job_.positions[process].location = probe.location;
        if (!probe.gpus.empty())
            job_.gpus[job_.positions[process].node] = probe.gpus;
        job_.cores.push_back(probe.cores);
        if (selection_warning_.empty())
            selection_warning_ = probe.warning;
        if (!error_ && !probe.error.empty())
            error_ = Error(probe.error, "", static_cast<Fault>(probe.exit_status))
                         .at(printable(processes_[process].host));
    }
}

std::vector<RankAssignment> Coordinator::decide(const GroupPlacer &place) {
    job_.place = place;
    std::vector<RankAssignment> assignments(processes_.size());
    attempt([&] {
        const Plan plan = make_plan(settings_, job_);
        write_report(settings_, plan);
        if (!selection_warning_.empty())
            say("warning: " + selection_warning_);
        for (const auto &warning : plan.warnings)
            say(warning);
        if (settings_.verbose)
            say(summary(settings_, plan));
        const bool reorder = plan.moved() > 0;
        const bool has_layout =
            !job_.cores.empty() || (settings_.hierarchy && settings_.base == Base::launcher);
        for (std::size_t process = 0; process < assignments.size(); process++) {
            RankAssignment &assignment = assignments[process];
            assignment = {.reorder = reorder,
                          .rank = plan.ranks_by_process[process],
                          .has_layout = has_layout};
            if (!plan.gpus.empty()) {
                assignment.vendor = plan.gpus[process].vendor;
                plan.gpus[process].id.copy(assignment.gpu.data(), assignment.gpu.size() - 1);
            }
        }
        if (has_layout)
            job_layout_ = JobLayout::serialize(plan);
        plan_recording(plan);
    });
    // A program that only links to us has asked for nothing that could fail.
    const bool harmless = mode_.layout_only || (mode_.linked && !has_any_variable());
    if (error_ && harmless) {
        say(error_->what());
        assignments.assign(assignments.size(), {.failed = true});
    } else if (error_ && settings_.on_error == OnError::warn) {
        say(std::string(error_->what()) + "\nThe job goes on in the launcher's order.");
        report_failure();
        assignments.assign(assignments.size(), {.failed = true});
    } else if (error_) {
        say(error_->what());
        assignments.assign(assignments.size(),
                           {.exit_status = error_->exit_status(), .failed = true});
    }
    return assignments;
}

void Coordinator::write_inspection(const std::vector<std::string> &parts) const {
    std::vector<int> nodes;
    for (const Position &position : job_.positions)
        nodes.push_back(position.node);
    write_file(settings_.inspection, inspection_file(parts, nodes));
}

void Coordinator::plan_recording(const Plan &plan) {
    // The program may change its folder before it ends.
    if (!settings_.record.empty())
        recording_.folder = std::filesystem::absolute(settings_.record).string();
    recording_.snapshot_folder = recording_.folder;
    if (plan.learner && plan.learner->can_record()) {
        recording_.learner = plan.learner;
        recording_.snapshot_folder = plan.learner->entry_path();
        settings_.features.record = true;
    }
    recording_.snapshot_name = unique_name();
    recording_.first_snapshot = settings_.snapshot_after;
    recording_.identity = job_.identity;
    recording_.order = plan.learner ? plan.choice : settings_.order_text();
    recording_.launch_line = settings_.launch_line;
}

void Coordinator::write_report(const Settings &settings, const Plan &plan) const {
    if (settings_.report.empty())
        return;
    Report report{.placement = plan.placement()};
    report.requested = settings_.order_text();
    report.choice = plan.choice;
    report.selection_warning = selection_warning_;
    report.error = error_ ? error_->what() : "";
    if (plan.order)
        report.order = plan.order->levels();

    report.detected = plan.detected;
    report.base = settings.base == Base::launcher ? "launcher" : "slots";
    const bool probed = !error_ && !job_.cores.empty();
    for (const int process : plan.job.launch.map.ranks_by_slot())
        report.processes.push_back(
            {.host = processes_[process].host,
             .cores = probed ? job_.cores[process] : processes_[process].cores,
             .launcher_rank = process,
             .gpu = plan.gpus.empty() ? "" : plan.gpus[process].id});
    from_source(settings_.source("report"), [&] { write_file(settings_.report, to_json(report)); });
}

void Coordinator::withdraw_report(const char *cause) noexcept {
    const char *stated = std::getenv("RADIXRANK_REPORT");
    remove_plain_file(settings_.report.empty() && stated ? stated : settings_.report.c_str());
    contained(
        [&] {
            error_ = Error(cause, "", Fault::system);
            if (is_registered_)
                report_failure();
        },
        [](const std::exception &) {});
}

// An older report must not stand for a run that went on unchanged.
void Coordinator::report_failure() const {
    try {
        const Settings nothing;
        write_report(nothing, make_plan(nothing, job_));
    } catch (const Error &) {
        return; // the job has had its one message
    }
}

} // namespace radixrank
