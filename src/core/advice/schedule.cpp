#include "core/advice/schedule.hpp"

#include "core/base/text.hpp"
#include "core/recording/collective_traffic.hpp"

#include <cmath>
#include <map>
#include <set>

namespace radixrank {
namespace {

using Action = Step::Action;
using Ends = std::vector<ChannelEnd *>;

// Up to about this size, MPIs send a message before its receiver asks for it.
constexpr double most_eager_bytes = 8192;

// What one end does in a transfer.
struct Role {
    bool holds_up; // the transfer begins only once it has started
    bool waits;
};

double calls_of(const ChannelEnd &end) {
    double calls = 0;
    for (const Stretch &stretch : end.stretches)
        calls += stretch.calls;
    return calls;
}

// Afterwards the same stretch of each has the same first call.
void give_one_stride(const Ends &ends) {
    double stride = 1;
    for (const ChannelEnd *end : ends)
        stride = std::max(stride, end->stride());
    for (ChannelEnd *end : ends)
        while (end->stretches.size() > 1 && end->stride() < stride)
            end->double_stride();
}

// "ibcast" and "bcast_init" are both a "bcast".
bool is_form_of(const std::string &call, const Words &collectives) {
    const std::string name = replaced(call, "_init", "");
    return contains(collectives, starts_with(name, "i") ? name.substr(1) : name);
}

class ScheduleBuilder {
public:
    explicit ScheduleBuilder(const Recording &recording)
        : recording_(recording), moments_(recording.ranks()) {}

    Schedule build(std::vector<ChannelEnd> ends) {
        // By communicator, and by sender and receiver or by collective.
        std::map<std::tuple<std::uint64_t, int, int>, std::array<ChannelEnd *, 2>> messages;
        std::map<std::pair<std::uint64_t, std::string>, Ends> collectives;
        std::set<std::pair<std::uint64_t, int>> receives_from_any;
        for (ChannelEnd &end : ends) {
            if (end.is_collective())
                collectives[{end.communicator, end.call}].push_back(&end);
            else if (end.call == ChannelEnd::sending)
                messages[{end.communicator, end.rank, end.peer}][0] = &end;
            else if (end.peer != ChannelEnd::no_peer)
                messages[{end.communicator, end.peer, end.rank}][1] = &end;
            else
                receives_from_any.emplace(end.communicator, end.rank);
        }
        for (const auto &[key, pair] : messages) {
            const auto [sender, receiver] = pair;
            if (!sender || sender->rank == sender->peer)
                continue;
            const bool is_in_step =
                receiver && (calls_of(*sender) == calls_of(*receiver) ||
                             receives_from_any.count({sender->communicator, sender->peer}) == 0);
            add_messages(is_in_step ? Ends{sender, receiver} : Ends{sender});
        }
        for (const auto &[key, members] : collectives)
            if (const Communicator &communicator = recording_.communicators[key.first];
                communicator.modelled && members.size() > 1)
                add_collectives(communicator, members);
        for (int rank = 0; rank < recording_.ranks(); rank++)
            schedule_.steps.push_back(steps_of(rank));
        return std::move(schedule_);
    }

private:
    struct TimedStep {
        Moment moment;
        Step step;
    };

    // To the last transfer.
    void add_steps(int rank, const Stretch &stretch, Role role) {
        const int transfer = count_of(schedule_.transfers) - 1;
        if (role.holds_up) {
            moments_[rank].push_back(
                {stretch.start, {.action = Action::start, .transfer = transfer}});
            schedule_.transfers.back().starters++;
        }
        const double meanwhile = std::max(stretch.finish.computed - stretch.start.computed, 0.0);
        if (role.waits && stretch.finish.is_known())
            moments_[rank].push_back({stretch.finish,
                                      {.action = Action::wait,
                                       .transfer = transfer,
                                       .overlap = (stretch.calls - 1) * meanwhile}});
    }

    // The sender comes first. If its receives are not known, it bears the messages' time itself.
    void add_messages(const Ends &ends) {
        give_one_stride(ends);
        const ChannelEnd &sender = *ends.front();
        for (std::size_t i = 0; i < sender.stretches.size(); i++) {
            const Stretch &sent = sender.stretches[i];
            const bool is_received = ends.size() > 1 && i < ends[1]->stretches.size();
            const bool is_eager = sent.bytes < most_eager_bytes * sent.calls;
            schedule_.transfers.push_back({.from = sender.rank,
                                           .to = sender.peer,
                                           .calls = sent.calls,
                                           .amount = sent.bytes});
            add_steps(sender.rank, sent, {.holds_up = true, .waits = !is_eager || !is_received});
            if (is_received)
                add_steps(sender.peer, ends[1]->stretches[i],
                          {.holds_up = !is_eager, .waits = true});
        }
    }

    void add_collectives(const Communicator &communicator, const Ends &ends) {
        give_one_stride(ends);
        const std::string &name = ends.front()->call;
        const bool spreads = is_form_of(name, {"bcast", "scatter"});
        const bool collects = is_form_of(name, {"reduce", "gather"});
        std::size_t stretches = most_stretches;
        for (const ChannelEnd *end : ends)
            stretches = std::min(stretches, end->stretches.size());
        std::map<std::pair<int, int>, std::pair<int, double>> known; // with the bytes of a call
        for (std::size_t i = 0; i < stretches; i++) {
            const ChannelEnd *root = ends.front();
            double bytes = 0;
            for (const ChannelEnd *end : ends) {
                bytes += end->stretches[i].bytes;
                root = end->stretches[i].is_root ? end : root;
            }
            const double calls = root->stretches[i].calls;
            const auto [entry, is_new] =
                known.try_emplace({root->rank, std::ilogb(1 + bytes / calls)},
                                  count_of(schedule_.collectives), bytes / calls);
            const auto [collective, bytes_of_call] = entry->second;
            if (is_new)
                schedule_.collectives.push_back(
                    one_call(communicator, ends, i, root->rank, bytes_of_call));
            schedule_.transfers.push_back(
                {.collective = collective,
                 .calls = calls,
                 .amount = bytes_of_call > 0 ? bytes / bytes_of_call : calls});
            const bool is_eager = bytes < most_eager_bytes * calls;
            for (const ChannelEnd *end : ends)
                add_steps(
                    end->rank, end->stretches[i],
                    {.holds_up = !is_eager || !spreads || end == root,
                     .waits = !is_eager || (spreads ? end != root : !collects || end == root)});
        }
    }

    TrafficPhase one_call(const Communicator &communicator, const Ends &ends, std::size_t stretch,
                          int root, double bytes) const {
        const auto &members = communicator.members;
        const auto place = std::find(members.begin(), members.end(), root) - members.begin();
        const CollectiveUse use{
            .name = ends.front()->call,
            .sizes = {
                {.root = static_cast<int>(place) % count_of(members), .calls = 1, .bytes = bytes}}};
        TrafficPhase call{.pairs = {.ranks = recording_.ranks(), .flows = {}}};
        add_collective_traffic(communicator, use, recording_.job, call);
        if (call.pairs.flows.empty() && call.groups.empty())
            add_blocks(ends, stretch, call.pairs);
        return call;
    }

    // Each member shares its bytes among the others as it does in all such collectives together.
    void add_blocks(const Ends &ends, std::size_t stretch, Traffic &call) const {
        std::set<int> members;
        for (const ChannelEnd *end : ends)
            members.insert(end->rank);
        const std::vector<Flow> &all = recording_.collective_traffic.flows;
        for (const ChannelEnd *end : ends) {
            const auto [first, last] =
                std::equal_range(all.begin(), all.end(), Flow{.from = end->rank},
                                 [](const Flow &a, const Flow &b) { return a.from < b.from; });
            Traffic own;
            std::copy_if(first, last, std::back_inserter(own.flows), [&](const Flow &flow) {
                return flow.bytes > 0 && members.count(flow.to) > 0;
            });
            const Stretch &sent = end->stretches[stretch];
            const double scale = sent.bytes / sent.calls / std::max(own.bytes(), 1.0);
            for (const Flow &flow : own.flows)
                call.flows.push_back({flow.from, flow.to, scale * flow.bytes, 1});
        }
    }

    // The coarse clock may seem to step back.
    std::vector<Step> steps_of(int rank) {
        std::vector<TimedStep> timed = std::move(moments_[rank]);
        std::sort(timed.begin(), timed.end(), [](const TimedStep &a, const TimedStep &b) {
            return a.moment.order < b.moment.order;
        });
        const double total = recording_.usage.computing_seconds[rank];
        timed.push_back({.moment = {.computed = total}, .step = {}});
        std::vector<Step> steps;
        steps.reserve(timed.size());
        double computed = 0;
        for (auto &[moment, step] : timed) {
            step.computing = std::max(std::min(moment.computed, total) - computed, 0.0);
            computed += step.computing;
            steps.push_back(step);
        }
        return steps;
    }

    const Recording &recording_;
    Schedule schedule_;
    std::vector<std::vector<TimedStep>> moments_; // by rank
};

// Counts pair a send with the wrong receive if tags reorder them, or if only one end has paused its
// recording. Ranks may then wait for each other in a circle, and the one furthest behind goes on.
void drop_circular_waits(Schedule &schedule) {
    std::vector<int> started(schedule.transfers.size());
    std::vector<std::size_t> next(schedule.steps.size());
    std::vector<int> ready = sequence(count_of(schedule.steps));
    std::multimap<int, int> waiting_for;
    std::set<std::pair<double, int>> waiting; // by how far they have got
    const auto progress_of = [&](int rank) {
        return std::pair(static_cast<double>(next[rank]) / count_of(schedule.steps[rank]), rank);
    };
    const auto step_of = [&](int rank) -> Step & { return schedule.steps[rank][next[rank]]; };
    while (!ready.empty() || !waiting.empty()) {
        if (ready.empty()) {
            ready.push_back(waiting.extract(waiting.begin()).value().second);
            step_of(ready.back()).action = Action::none;
        }
        const int rank = ready.back();
        ready.pop_back();
        for (; next[rank] < schedule.steps[rank].size(); next[rank]++) {
            const Step &step = step_of(rank);
            if (step.action == Action::none)
                continue;
            started[step.transfer] += step.action == Action::start ? 1 : 0;
            const bool has_begun =
                started[step.transfer] == schedule.transfers[step.transfer].starters;
            if (step.action == Action::wait && !has_begun) {
                waiting_for.emplace(step.transfer, rank);
                waiting.insert(progress_of(rank));
                break;
            }
            // One that has gone on and waits for another transfer only looks again.
            while (const auto woken = has_begun ? waiting_for.extract(step.transfer)
                                                : decltype(waiting_for)::node_type())
                if (waiting.erase(progress_of(woken.mapped())) > 0)
                    ready.push_back(woken.mapped());
        }
    }
}

} // namespace

Schedule Schedule::of(const Recording &recording, std::size_t most_steps) {
    if (recording.channels.empty())
        return {};
    std::vector<ChannelEnd> ends = recording.channels;
    coarsen(ends, most_steps / 2);
    Schedule schedule = ScheduleBuilder(recording).build(std::move(ends));
    drop_circular_waits(schedule);
    return schedule;
}

std::size_t Schedule::step_count() const {
    std::size_t count = 0;
    for (const auto &of_rank : steps)
        count += of_rank.size();
    return count;
}

} // namespace radixrank
