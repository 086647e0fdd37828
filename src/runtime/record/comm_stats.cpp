#include "runtime/record/comm_stats.hpp"

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"

#include <mutex>

namespace radixrank {

struct CommStats {
    CommDescription description; // with members on the first member only
    std::map<std::string_view, CollectiveCounter::Sums> collectives = {};
};

namespace {

constexpr std::size_t most_stats = 4096;
constexpr std::size_t most_member_runs = 1 << 20;
constexpr std::uint64_t overflow_identity = 0;

struct Registry {
    std::mutex mutex;
    std::map<std::uint64_t, CommStats> all_stats;
    std::size_t member_runs = 0;
};

Registry *registry = nullptr; // kept to the end

} // namespace

void start_comm_stats() { registry = new Registry; }

CommStats &stats_for(const CommDescription &description, int own_world_rank) {
    const std::scoped_lock lock(registry->mutex);
    if (const auto known = registry->all_stats.find(description.identity);
        known != registry->all_stats.end())
        return known->second;
    CommStats fresh{.description = description};
    if (registry->all_stats.size() >= most_stats || registry->member_runs >= most_member_runs)
        fresh.description = {.identity = overflow_identity,
                             .members = std::make_shared<RankRuns>(std::vector{own_world_rank})};
    else if ((*description.members)[0] == own_world_rank)
        registry->member_runs += description.members->run_count();
    else
        fresh.description.members = nullptr;
    const std::uint64_t identity = fresh.description.identity;
    return registry->all_stats.try_emplace(identity, std::move(fresh)).first->second;
}

CollectiveCounter::CollectiveCounter(CommStats &stats, const char *name)
    : has_roots_(stats.description.identity != overflow_identity) {
    const std::scoped_lock lock(registry->mutex);
    sums_ = &stats.collectives[name];
}

void CollectiveCounter::add_call(const CallCounts &call) {
    if (!call.counts_call && call.bytes == 0)
        return;
    const int bits =
        call.by_size ? 64 - __builtin_clzll(static_cast<std::uint64_t>(call.bytes) | 1) : 0;
    if (const std::pair size_class(has_roots_ ? call.root : 0, bits); size_class != last_class_) {
        const std::scoped_lock lock(registry->mutex);
        last_size_ = &sums_->sizes[size_class];
        last_class_ = size_class;
    }
    last_size_->calls += call.counts_call ? 1 : 0;
    last_size_->bytes += call.bytes;
}

std::uint64_t identity_of(const CommStats &stats) { return stats.description.identity; }

std::string serialize_comm_stats() {
    const std::scoped_lock lock(registry->mutex);
    std::vector<std::string> parts;
    for (const auto &[id, stats] : registry->all_stats) {
        std::vector<std::string> collectives;
        for (const auto &[name, collective] : stats.collectives) {
            std::vector<int> bits;
            std::vector<SizeClass> sizes;
            for (const auto &[key, size] : collective.sizes) {
                bits.push_back(key.second);
                sizes.push_back({.root = key.first,
                                 .calls = static_cast<double>(size.calls),
                                 .bytes = static_cast<double>(size.bytes)});
            }
            collectives.push_back(to_bytes(std::string(name),
                                           1e-9 * static_cast<double>(collective.nanoseconds), bits,
                                           sizes));
        }
        const CommDescription &description = stats.description;
        parts.push_back(to_bytes(
            id, std::string(description.call), description.sequence, description.modelled,
            description.members ? description.members->list() : std::vector<int>(), collectives));
    }
    return to_bytes(parts);
}

void CommStatsSum::add(const std::string &bytes) {
    std::vector<std::string> all_stats;
    from_bytes(bytes, all_stats);
    for (const auto &stats : all_stats) {
        std::uint64_t id = 0;
        Communicator description;
        std::vector<std::string> collectives;
        from_bytes(stats, id, description.call, description.sequence, description.modelled,
                   description.members, collectives);
        Sum &sum = sums_[id];
        if (id == overflow_identity && !sum.description.members.empty())
            sum.description.members.push_back(description.members.front());
        else if (!description.members.empty())
            sum.description = description;
        for (const auto &collective : collectives) {
            CollectiveUse part;
            std::vector<int> bits;
            from_bytes(collective, part.name, part.seconds, bits, part.sizes);
            Use &use = sum.uses[part.name];
            use.seconds += part.seconds;
            for (std::size_t i = 0; i < bits.size(); i++) {
                SizeClass &size = use.sizes[{part.sizes[i].root, bits[i]}];
                size = {.root = part.sizes[i].root,
                        .calls = size.calls + part.sizes[i].calls,
                        .bytes = size.bytes + part.sizes[i].bytes};
            }
        }
    }
}

bool CommStatsSum::has_overflowed() const { return sums_.count(overflow_identity) > 0; }

void CommStatsSum::finish(const PhaseAssignment &phases, Recording &recording) const {
    std::vector<std::uint64_t> listed;
    for (const auto &[id, sum] : sums_)
        if (!sum.description.members.empty() && !sum.uses.empty())
            listed.push_back(id);
    const auto place_of = [&](std::uint64_t id) {
        const Communicator &c = sums_.at(id).description;
        return std::tuple(c.call != "world", c.call, -count_of(c.members), c.sequence,
                          c.members.front());
    };
    std::stable_sort(listed.begin(), listed.end(),
                     [&](std::uint64_t a, std::uint64_t b) { return place_of(a) < place_of(b); });

    std::map<std::uint64_t, std::size_t> numbers;
    for (const std::uint64_t id : listed) {
        numbers.emplace(id, numbers.size());
        const Sum &sum = sums_.at(id);
        Communicator &communicator = recording.communicators.emplace_back(sum.description);
        for (const auto &[name, use] : sum.uses) {
            communicator.collectives.push_back(
                {.name = name,
                 .seconds = use.seconds / count_of(sum.description.members),
                 .phase = phases.phase_of(activity_of_call(id, name))});
            for (const auto &entry : use.sizes)
                communicator.collectives.back().sizes.push_back(entry.second);
        }
    }
    auto &ends = recording.channels;
    for (ChannelEnd &end : ends)
        end.communicator = numbers.emplace(end.communicator, numbers.size()).first->second;
    // In a partial recording, a communicator's first member may not have used it yet.
    const auto is_unlisted = [&](const ChannelEnd &end) {
        return end.is_collective() && end.communicator >= listed.size();
    };
    ends.erase(std::remove_if(ends.begin(), ends.end(), is_unlisted), ends.end());
}

} // namespace radixrank
