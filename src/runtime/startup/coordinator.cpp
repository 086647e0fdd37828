#include "runtime/startup/coordinator.hpp"

#include "core/base/bytes.hpp"
#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"
#include "core/config/environment.hpp"
#include "core/config/site_config.hpp"
#include "core/config/site_policy.hpp"
#include "core/launcher/launched_rank.hpp"
#include "core/launcher/own_order.hpp"
#include "core/learn/user_folder.hpp"
#include "core/plan/job_layout.hpp"
#include "core/plan/report.hpp"
#include "core/recording/recording.hpp"
#include "core/recording/recording_folder.hpp"
#include "core/topology/inspection.hpp"
#include "runtime/startup/background_thread.hpp"

#include <atomic>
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
    if (!settings_.site.problem.empty())
        warn_of_site_fault(settings_.site.problem);
    if (!settings_.record.empty())
        prepare_recording_folder();
    if (mode_.in_session && !settings_.record.empty())
        say("warning: this program starts with a session. It is recorded only if it also calls "
            "MPI_Init.");
}

void Coordinator::prepare_recording_folder() {
    // The program may change its own folder before it ends.
    const auto folder = std::make_shared<std::string>(std::filesystem::absolute(settings_.record));
    const std::string source = settings_.source("record");
    const auto prepare = [=, stated = settings_.record] {
        from_source(source, [&] { check_recording_folder(stated); });
        try {
            require_room_for_recording(*folder);
        } catch (const Error &error) {
            *folder += "/recording-" + unique_name();
            check_recording_folder(*folder);
            say("warning: " + source + ": " + std::string(split(error.what(), "\n").front()) +
                "\nThis job's recording goes to " + quote(*folder) + ".");
        }
    };
    try {
        use_folder(*folder, patience_at_start, prepare);
        recording_.folder = *folder;
    } catch (const HungFolder &hung) {
        say("warning: " + source + ": " + hung.what() + " The job goes on, and is not recorded.");
        settings_.features.record = settings_.summary;
        settings_.learn.clear();
        settings_.site = {};
    }
}

void Coordinator::follow_site_config() {
    const JobIdentity &identity = job_.identity;
    std::vector<Words> programs = {{identity.executable, identity.script,
                                    identity.command.empty() ? "" : identity.command.front()}};
    std::set<std::string_view> others;
    std::vector<int> nodes;
    for (int rank = 0; rank < count_of(processes_); rank++) {
        nodes.push_back(job_.positions[rank].node);
        if (const std::string &own = processes_[rank].executable;
            job_.programs[rank] != 0 && own != identity.executable && others.insert(own).second)
            programs.push_back({own});
    }
    const bool has_rules = !settings_.site.values.empty() || !settings_.site.by_program.empty();
    follow_site(settings_, programs,
                has_rules ? own_order_of_launch(current_environment(),
                                                RankAncestors::of_this_process().launcher_options(),
                                                nodes)
                          : "");
}

bool Coordinator::ends_job(rr_trouble trouble) const {
    // A program that only links to us has asked for nothing that could fail.
    return !mode_.layout_only && !mode_.switched_off && has_any_variable() &&
           settings_.ends_job(trouble);
}

std::vector<Instruction> Coordinator::register_processes(const std::vector<std::string> &infos) {
    std::unordered_map<std::string, int> nodes;
    std::unordered_map<std::string, int> programs;
    std::set<std::string> warnings;
    for (const auto &bytes : infos) {
        const ProcessInfo &process = processes_.emplace_back(ProcessInfo::deserialize(bytes));
        job_.positions.push_back({number_of(process.boot + process.host, nodes), {}});
        job_.programs.push_back(number_of(process.program, programs));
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
    probes_only_for_site_ = !needs_locations(settings_, mode_.linked);
    attempt([&] { follow_site_config(); });
    // One rank has nowhere to move. A session may already hold a group in the launcher's order.
    if (processes_.size() == 1 || mode_.switched_off ||
        std::any_of(processes_.begin(), processes_.end(),
                    [](const ProcessInfo &process) { return process.has_session; })) {
        settings_.learn.clear();
        settings_.unwatched.reset();
    }

    const bool probe = !error_ && needs_locations(settings_, mode_.linked);
    const bool routing =
        !error_ && settings_.order.kind == OrderSpec::Kind::automatic && !settings_.routes.empty();
    std::vector<Instruction> instructions;
    std::vector<int> node_sizes(nodes.size());
    for (const auto &position : job_.positions)
        node_sizes[position.node]++;
    const bool find_ties = !error_ && may_record();
    int nodes_seen = 0;
    for (const auto &position : job_.positions) {
        instructions.push_back({.probe = probe,
                                .node = position.node,
                                .routing = routing,
                                .leads_node = position.node == nodes_seen,
                                .node_size = node_sizes[position.node],
                                .inspect = !settings_.inspection.empty(),
                                .find_ties = find_ties,
                                .gets_one_gpu = settings_.gpu});
        nodes_seen = std::max(nodes_seen, position.node + 1);
    }
    return instructions;
}

void Coordinator::note_ties(const std::vector<std::string> &parts) {
    for (int rank = 0; rank < count_of(parts); rank++) {
        std::string tie;
        from_bytes(parts[rank], gpus_seen_.emplace_back(), tie);
        if (job_.programs[rank] != job_.programs[0])
            tie = "has another program or other arguments than rank 0";
        if (!tie.empty() && recording_.ties.empty())
            recording_.ties.push_back("rank " + std::to_string(rank) + " " + tie);
    }
}

// A program may choose among its GPUs by its rank modulo their number, or by its place among its
// node's ranks. If only ranks that are alike in both trade places, no GPU gets more of them.
std::vector<int> Coordinator::kinds_that_keep_gpus() const {
    std::unordered_map<std::string, int> numbers;
    std::vector<int> on_node(job_.hosts.size());
    std::vector<int> kinds;
    for (int rank = 0; rank < count_of(gpus_seen_); rank++) {
        const int place = on_node[job_.positions[rank].node]++;
        kinds.push_back(number_of(
            join(std::array{job_.programs[rank], gpus_seen_[rank], rank % gpus_seen_[rank], place},
                 " "),
            numbers));
    }
    return kinds;
}

// Calls start(part) with this user's part of the folder. False, after a warning, if that fails.
bool Coordinator::start_in_folder(const std::string &folder,
                                  const std::function<void(const std::string &)> &start) const {
    const std::string path = std::filesystem::absolute(folder);
    try {
        try_folder(path, patience_at_start, [=, is_sites = settings_.is_learn_folder_sites] {
            if (is_sites)
                check_sites_folder(path);
            start(own_part_of(path));
        });
        return true;
    } catch (const Error &error) {
        say({"warning: RADIXRANK_LEARN: ", error.what(), "\nThe job goes on without LEARN."});
        return false;
    }
}

void Coordinator::note_unwatched_run() {
    if (!settings_.unwatched)
        return;
    const JobStep step =
        NotedStep::unwatched(job_.identity, count_of(processes_), count_of(job_.hosts),
                             settings_.values.count("order") != 0, settings_.unwatched->reason);
    const auto noted = std::make_shared<std::shared_ptr<NotedStep>>();
    const auto start = [step, noted](const std::string &part) {
        make_folder(part);
        *noted = std::make_shared<NotedStep>(part, step);
        (*noted)->store();
        Ledger(part).tidy();
    };
    if (start_in_folder(settings_.unwatched->folder, start))
        unwatched_run_ = *noted;
}

void Coordinator::ask_learner(const Placement &launch) {
    job_.learnt.text = "learnt: nothing";
    const auto part = std::make_shared<std::string>();
    if (!start_in_folder(settings_.learn, [part](const std::string &own) { *part = own; }))
        return;
    const std::string &folder = *part;
    StartingRun run = starting_run(settings_, launch, job_, room_);
    run.ties = recording_.ties;
    if (const auto &placed = recording_.as_placed) {
        run.stated = AdvisedMap{.map = placed->map, .label = settings_.order_text()};
        run.within_nodes.reset();
    }
    if (settings_.limit.move != Move::ranks &&
        std::any_of(gpus_seen_.begin(), gpus_seen_.end(), [](int gpus) { return gpus > 1; }))
        recording_.programs = run.for_ranks.options.kinds = kinds_that_keep_gpus();
    const auto learner = std::make_shared<Learner>(folder, std::move(run));
    const auto placement = std::make_shared<LearntPlacement>();
    // A folder may answer after we have given up on it. Whoever comes second then takes the run
    // back, which would otherwise seem to have had the map and to have crashed.
    const auto leave = [learner, has_one_left = std::make_shared<std::atomic<bool>>(false)] {
        if (has_one_left->exchange(true))
            learner->withdraw();
    };
    try {
        use_folder(folder, patience_at_start, [=] {
            *placement = learner->choose();
            leave();
        });
    } catch (const HungFolder &hung) {
        leave();
        say({"warning: RADIXRANK_LEARN: ", hung.what(), " The job goes on as launched."});
        return;
    }
    if (learner->can_record())
        recording_.learner = learner;
    job_.learnt.text = learner->choice_text();
    if (recording_.as_placed)
        return;
    const Words launch_cores = job_.cores;
    apply_learnt(*placement, learner->starting(), room_, job_);
    if (job_.cores == launch_cores)
        return;
    for (std::size_t process = 0; process < launch_cores.size(); process++)
        pins_.push_back(job_.cores[process] == launch_cores[process] ? "" : job_.cores[process]);
    if (learner->starting().can_spread)
        recording_.binding_faults.clear();
}

Selection Coordinator::selection() const {
    return {.order = settings_.select,
            .source = settings_.source("select"),
            .cores_per_rank = settings_.cores_per_rank,
            .gpus = settings_.gpu,
            .judges_bindings = may_record(),
            .seeks_room = !settings_.learn.empty() && settings_.select.empty() && !settings_.gpu};
}

void Coordinator::locate(const std::vector<std::string> &probes) {
    job_.gpus.resize(job_.hosts.size());
    std::vector<FaultyRanks> faults;
    const bool seeks_room = selection().seeks_room;
    for (std::size_t process = 0; process < probes.size(); process++) {
        const NodeProbe probe = NodeProbe::deserialize(probes[process]);
        job_.positions[process].location = probe.location;
        if (!probe.gpus.empty())
            job_.gpus[job_.positions[process].node] = probe.gpus;
        job_.cores.push_back(probe.cores);
        faults.push_back(probe.faults);
        if (seeks_room)
            room_.push_back(probe.room);
        if (selection_warning_.empty())
            selection_warning_ = probe.warning;
        if (!probe.error.empty() && probes_only_for_site_)
            settings_.learn.clear();
        else if (!error_ && !probe.error.empty())
            error_ = Error(probe.error, "", static_cast<Fault>(probe.exit_status))
                         .at(printable(processes_[process].host));
    }
    recording_.binding_faults = binding_faults(faults, count_of(probes));
    if (probes_only_for_site_ && settings_.learn.empty()) {
        job_.cores.clear();
        for (Position &position : job_.positions)
            position.location = {};
    }
}

std::vector<RankAssignment> Coordinator::decide(const GroupPlacer &place) {
    job_.place = place;
    std::vector<RankAssignment> assignments(processes_.size());
    attempt([&] {
        Machine machine = Machine::of(settings_, job_);
        if (!settings_.placed.empty() && may_record())
            recording_.as_placed = from_source(settings_.source("placed"),
                                               [&] { return PlacedRun::of(settings_, job_); });
        const Placement &launch =
            recording_.as_placed ? recording_.as_placed->launch : machine.launch();
        if (settings_.summary)
            recording_.advice_options = advice_options(settings_, launch.layout, job_);
        // A setting that only LEARN reads must not end a job whose user has not asked for that.
        if (!settings_.learn.empty() && settings_.is_from_site("learn"))
            try_file_of(settings_.values.at("learn"), [&] { ask_learner(launch); });
        else if (!settings_.learn.empty())
            ask_learner(launch);
        if (!pins_.empty())
            machine = Machine::of(settings_, job_);
        const auto pinned = std::count_if(pins_.begin(), pins_.end(),
                                          [](const auto &cores) { return !cores.empty(); });
        const Plan plan = make_plan(settings_, std::move(machine), job_);
        write_report(settings_, plan);
        if (!selection_warning_.empty())
            say("warning: " + selection_warning_);
        for (const auto &warning : plan.warnings)
            say(warning);
        if (const std::string line =
                recording_.learner
                    ? recording_.learner->announcement(plan.moved(), static_cast<int>(pinned))
                    : "";
            !line.empty())
            say(line);
        if (settings_.verbose)
            say(summary(settings_, plan));
        const bool reorder = plan.moved() > 0;
        const bool has_layout =
            !job_.cores.empty() || (settings_.hierarchy && settings_.base == Base::launcher);
        for (std::size_t process = 0; process < assignments.size(); process++) {
            RankAssignment &assignment = assignments[process];
            assignment = {.reorder = reorder,
                          .has_pins = pinned > 0,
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
        note_unwatched_run();
    });
    if (error_ && (mode_.layout_only || !has_any_variable())) {
        say(error_->what());
        assignments.assign(assignments.size(), {.failed = true});
    } else if (error_ && !ends_job(RR_BAD_SETTING)) {
        say(std::string(error_->what()) + "\nThe job goes on in the launcher's order.");
        report_failure();
        assignments.assign(assignments.size(), {.failed = true});
    } else if (error_) {
        say(error_->what());
        assignments.assign(assignments.size(),
                           {.exit_status = error_->exit_status(), .failed = true});
    }
    if (error_)
        withdraw_run();
    return assignments;
}

// A run that never had its map must not count as one that failed under it.
void Coordinator::withdraw_run() noexcept {
    if (!recording_.learner)
        return;
    contained(
        [&] {
            use_folder(recording_.learner->run_path(), patience_at_start,
                       [learner = recording_.learner] { learner->withdraw(); });
        },
        [](const std::exception &) {});
}

void Coordinator::write_inspection(const std::vector<std::string> &parts) const {
    std::vector<int> nodes;
    for (const Position &position : job_.positions)
        nodes.push_back(position.node);
    write_file(settings_.inspection, inspection_file(parts, nodes));
}

void Coordinator::plan_recording(const Plan &plan) {
    recording_.snapshots = {.folder = recording_.folder,
                            .name = unique_name(),
                            .first_seconds = settings_.snapshot_after,
                            .nodes = count_of(job_.hosts)};
    if (recording_.learner) {
        recording_.snapshots.folder = recording_.learner->history_path();
        recording_.run_path = recording_.learner->run_path();
        settings_.features.record = true;
    }
    if (recording_.snapshots.folder.empty())
        recording_.snapshots.first_seconds = 0;
    recording_.summary = settings_.summary;
    if (recording_.programs.empty() && contains(job_.programs, 1))
        recording_.programs = job_.programs;
    recording_.identity = job_.identity;
    recording_.order =
        recording_.learner && !recording_.as_placed ? plan.choice : settings_.order_text();
    recording_.launch_line = settings_.launch_line;
}

void Coordinator::write_report(const Settings &settings, const Plan &plan) const {
    if (settings_.report.empty())
        return;
    Job job = job_;
    if (error_ || job.cores.empty()) {
        job.cores.clear();
        for (const ProcessInfo &process : processes_)
            job.cores.push_back(process.cores);
    }
    Report report = Report::of(settings, plan, job);
    report.requested = settings_.order_text();
    report.selection_warning = selection_warning_;
    report.error = error_ ? error_->what() : "";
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
        write_report(nothing, make_plan(nothing, Machine::of(nothing, job_)));
    } catch (const Error &) {
        return; // the job has had its one message
    }
}

} // namespace radixrank
