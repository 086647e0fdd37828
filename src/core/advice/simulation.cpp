#include "core/advice/simulation.hpp"

#include <cmath>
#include <map>
#include <queue>

namespace radixrank {
namespace {

// Numbers by time, the earliest first.
using TimeQueue = std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>,
                                      std::greater<>>;

// One call of a collective under a map.
class PlacedCollective {
public:
    PlacedCollective(const TrafficPhase &call, const Resources &resources,
                     const std::vector<int> &slots) {
        const auto add = [&](int resource, double bytes) { bytes_[resource] += bytes; };
        const auto add_messages = [&](int from, int to, const Flow &flow) {
            const double seconds =
                flow.messages * resources.message_price(resources.level_between(from, to));
            for (Messages *own : {&sent_[from], &received_[to]})
                *own = {.peers = own->peers + 1, .seconds = own->seconds + seconds};
        };
        for (const Flow &flow : call.pairs.flows) {
            const int from = slots[flow.from];
            const int to = slots[flow.to];
            resources.add_end(from, resources.level_between(from, to), flow.bytes, 0, add);
            resources.add_end(to, resources.level_between(from, to), 0, flow.bytes, add);
            add_messages(from, to, flow);
        }
        for (const GroupTraffic &group : call.groups) {
            const int size = count_of(group.members);
            const double seconds = resources.add_group(group, slots, add);
            if (!group.leaders) {
                latency_ += in_turn({.peers = size - 1, .seconds = seconds / size});
                continue;
            }
            const auto leaders = group.leaders->leaders(slots_taken_by(group, slots), slots,
                                                        resources.node_starts());
            group.leaders->each_flow(leaders, slots, add_messages);
            if (!leaders.empty())
                latency_ += group.messages * std::log2(1.0 * size / count_of(leaders)) *
                            resources.message_price(resources.node_level() + 1);
        }
        double longest = 0;
        for (const auto *by_slot : {&sent_, &received_})
            for (const auto &[slot, messages] : *by_slot)
                longest = std::max(longest, in_turn(messages));
        latency_ += longest;
    }

    const std::map<int, double> &bytes_by_resource() const { return bytes_; }
    double latency() const { return latency_; }

private:
    struct Messages {
        int peers = 0;
        double seconds = 0;
    };

    // A tree or a butterfly meets its peers one after another. A rank with more peers than those
    // have sends to many at once, and each further message adds little.
    double in_turn(Messages messages) const {
        constexpr double share_of_overlapped = 0.15;
        const double rounds =
            std::ceil(std::log2(std::max<std::size_t>({sent_.size(), received_.size(), 2})));
        const double in_rounds = std::min(rounds / std::max(messages.peers, 1), 1.0);
        return messages.seconds * (in_rounds + share_of_overlapped * (1 - in_rounds));
    }

    std::map<int, double> bytes_;
    std::map<int, Messages> sent_; // by slot
    std::map<int, Messages> received_;
    double latency_ = 0;
};

// Serves all of its transfers at once, each at an equal rate.
class SharedResource {
public:
    void add(int transfer, double seconds_alone, double now) {
        advance(now);
        ends_.emplace(served_ + seconds_alone, transfer);
    }

    int take_ended(double now) {
        advance(now);
        const int transfer = ends_.top().second;
        ends_.pop();
        return transfer;
    }

    // When the next one ends, unless another comes first.
    double next_end() const {
        return ends_.empty() ? HUGE_VAL
                             : now_ + std::max(ends_.top().first - served_, 0.0) * count_of(ends_);
    }

private:
    void advance(double now) {
        served_ += ends_.empty() ? 0 : (now - now_) / count_of(ends_);
        now_ = now;
    }

    double now_ = 0;
    double served_ = 0; // seconds that a transfer would have had, had it always been here
    TimeQueue ends_;    // by that count
};

class Simulation {
public:
    Simulation(const Schedule &schedule, const Resources &resources, const std::vector<int> &slots,
               Slowdown slowdown)
        : schedule_(schedule), resources_(resources), slots_(slots), slowdown_(slowdown),
          ranks_(schedule.steps.size()), transfers_(schedule.transfers.size()),
          shared_(resources.count()) {
        for (const TrafficPhase &call : schedule.collectives)
            collectives_.emplace_back(call, resources, slots);
    }

    // An event is a rank that reaches its next action, or after those a resource's next end.
    double run() {
        for (int rank = 0; rank < count_of(ranks_); rank++)
            compute(rank, 0);
        while (!events_.empty()) {
            const auto [now, who] = events_.top();
            events_.pop();
            if (const int resource = who - count_of(ranks_); resource < 0)
                act(who, now);
            else if (shared_[resource].next_end() == now)
                end_on(resource, now);
        }
        return last_end_;
    }

private:
    static constexpr int nobody = -1;

    struct RankState {
        std::size_t next_step = 0;
        double waiting_since = 0;
        int next_waiter = nobody; // for the same transfer
    };
    struct TransferState {
        int started = 0;
        int resources_left = 0;
        int first_waiter = nobody;
        bool has_ended = false;
        double begin = 0;
        double end = 0; // until then, the latency that is still to come
    };

    const Step &step_of(int rank) const { return schedule_.steps[rank][ranks_[rank].next_step]; }

    void compute(int rank, double now) {
        if (ranks_[rank].next_step < schedule_.steps[rank].size())
            events_.emplace(now + step_of(rank).computing, rank);
        else
            last_end_ = std::max(last_end_, now);
    }

    void go_on(int rank, double now) {
        ranks_[rank].next_step++;
        compute(rank, now);
    }

    void stop_waiting(int rank, const TransferState &transfer) {
        go_on(rank, std::max({ranks_[rank].waiting_since, transfer.begin,
                              transfer.end - step_of(rank).overlap}));
    }

    void act(int rank, double now) {
        const Step &step = step_of(rank);
        if (step.action == Step::Action::start &&
            ++transfers_[step.transfer].started == schedule_.transfers[step.transfer].starters)
            begin(step.transfer, now);
        if (step.action != Step::Action::wait)
            return go_on(rank, now);
        TransferState &transfer = transfers_[step.transfer];
        ranks_[rank].waiting_since = now;
        if (transfer.has_ended)
            stop_waiting(rank, transfer);
        else
            ranks_[rank].next_waiter = std::exchange(transfer.first_waiter, rank);
    }

    void begin(int number, double now) {
        const Transfer &transfer = schedule_.transfers[number];
        TransferState &state = transfers_[number];
        const auto use = [&](int resource, double bytes) {
            const double seconds = slowdown_.bytes * bytes * resources_.price(resource);
            if (seconds <= 0)
                return;
            shared_[resource].add(number, seconds, now);
            state.resources_left++;
            expect_end_on(resource);
        };
        double latency = 0;
        if (transfer.collective == Transfer::message) {
            const int from = slots_[transfer.from];
            const int to = slots_[transfer.to];
            const int level = resources_.level_between(from, to);
            resources_.add_end(from, level, transfer.amount, 0, use);
            resources_.add_end(to, level, 0, transfer.amount, use);
            latency = resources_.message_price(level);
        } else {
            const PlacedCollective &call = collectives_[transfer.collective];
            for (const auto &[resource, bytes] : call.bytes_by_resource())
                use(resource, transfer.amount * bytes);
            latency = call.latency();
        }
        state.begin = now;
        state.end = slowdown_.messages * transfer.calls * latency;
        if (state.resources_left == 0)
            end(state, now);
    }

    void expect_end_on(int resource) {
        if (const double time = shared_[resource].next_end(); time < HUGE_VAL)
            events_.emplace(time, count_of(ranks_) + resource);
    }

    void end_on(int resource, double now) {
        TransferState &transfer = transfers_[shared_[resource].take_ended(now)];
        expect_end_on(resource);
        if (--transfer.resources_left == 0)
            end(transfer, now);
    }

    void end(TransferState &transfer, double now) {
        transfer.has_ended = true;
        transfer.end += now;
        for (int rank = transfer.first_waiter; rank != nobody; rank = ranks_[rank].next_waiter)
            stop_waiting(rank, transfer);
    }

    const Schedule &schedule_;
    const Resources &resources_;
    const std::vector<int> &slots_;
    Slowdown slowdown_;
    std::vector<PlacedCollective> collectives_;
    std::vector<RankState> ranks_;
    std::vector<TransferState> transfers_;
    std::vector<SharedResource> shared_;
    TimeQueue events_;
    double last_end_ = 0;
};

} // namespace

double simulated_seconds(const Schedule &schedule, const Resources &resources,
                         const std::vector<int> &slots_by_rank, Slowdown slowdown) {
    return Simulation(schedule, resources, slots_by_rank, slowdown).run();
}

} // namespace radixrank
