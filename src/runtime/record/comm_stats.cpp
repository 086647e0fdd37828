#include "runtime/record/comm_stats.hpp"

#include "core/base/bytes.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "runtime/mpi/attribute.hpp"
#include "runtime/mpi/members.hpp"
#include "runtime/record/thread_counters.hpp"

namespace radixrank {

struct CommStats {
    struct CollectiveStats {
        double seconds = 0;
        std::map<std::pair<int, int>, SizeClass> sizes; // by root, and by the bits of the size
    };

    Communicator description; // with members on the first member only
    std::map<std::string, CollectiveStats, std::less<>> collectives = {};
};

namespace {

// Of communicators with the same members, later ones share one entry.
constexpr int most_with_same_members = 64;

struct CommInfo {
    ~CommInfo() { communicator_generation++; }

    const char *call = "other";
    int sequence = 1;
    CommStats *stats = nullptr;
    std::unordered_map<int, int> world_ranks = {};
    std::optional<std::vector<int>> destinations = {};
};

// The lock is never held in a call of MPI, which may hold its own when it calls us back.
struct Registry {
    MPI_Comm world{};
    Sequences sequences;
    std::mutex mutex;
    std::mutex attaching;
    std::map<std::uint64_t, int> same_members; // by the members' hash
    std::map<std::uint64_t, CommStats> all_stats;
};

Registry *registry = nullptr; // kept to the end

CommInfo &info_on(MPI_Comm comm) {
    if (CommInfo *info = Attribute<CommInfo>::find(comm))
        return *info;
    const std::scoped_lock lock(registry->attaching);
    CommInfo *info = Attribute<CommInfo>::find(comm);
    return info ? *info : Attribute<CommInfo>::set(comm, std::make_unique<CommInfo>());
}

int register_creation(const char *call, MPI_Comm *made) {
    CommInfo &info = info_on(*made);
    info.call = call;
    info.sequence = registry->sequences.next(call, size_of(*made));
    return MPI_SUCCESS;
}

} // namespace

void start_comm_stats(MPI_Comm world) {
    registry = new Registry;
    registry->world = world;
    info_on(world).call = "world";
    after_creation<register_creation>();
}

MPI_Comm recorded_world() { return registry->world; }

int world_rank_of(MPI_Comm comm, int peer) {
    if (comm == registry->world)
        return peer;
    CommInfo &info = info_on(comm);
    std::unique_lock lock(registry->mutex);
    if (const auto known = info.world_ranks.find(peer); known != info.world_ranks.end())
        return known->second;
    lock.unlock();
    const int rank = ranks_in(registry->world, comm, {peer}, true).front();
    lock.lock();
    return info.world_ranks[peer] = rank;
}

// MPI lets only one thread at a time make collective calls on a communicator.
CommStats &stats_of(MPI_Comm comm) {
    CommInfo &info = info_on(comm);
    if (info.stats)
        return *info.stats;
    auto members = ranks_in(registry->world, comm, sequence(size_of(comm)));
    const bool modelled = !is_inter(comm) && !contains(members, MPI_UNDEFINED);
    members.erase(std::remove(members.begin(), members.end(), MPI_UNDEFINED), members.end());
    std::uint64_t hash = modelled ? 1 : 2;
    for (const int rank : members)
        hash = scrambled(hash + static_cast<std::uint64_t>(rank));
    if (members.front() != rank_in(registry->world))
        members.clear();

    const std::scoped_lock lock(registry->mutex);
    int &same_members = registry->same_members[hash];
    same_members = std::min(same_members + 1, most_with_same_members);
    const CommStats fresh{.description = {.call = info.call,
                                          .sequence = info.sequence,
                                          .modelled = modelled,
                                          .members = members}};
    info.stats =
        &registry->all_stats.try_emplace(hash + static_cast<std::uint64_t>(same_members), fresh)
             .first->second;
    return *info.stats;
}

void add_call(CommStats &stats, const char *name, const CallCounts &call, double seconds) {
    const std::scoped_lock lock(registry->mutex);
    auto collective = stats.collectives.find(name);
    if (collective == stats.collectives.end())
        collective = stats.collectives.try_emplace(name).first;
    collective->second.seconds += seconds;
    if (!call.counts_call && call.bytes == 0)
        return;
    const int bits =
        call.by_size ? 64 - __builtin_clzll(static_cast<std::uint64_t>(call.bytes) | 1) : 0;
    SizeClass &size = collective->second.sizes[{call.root, bits}];
    size.root = call.root;
    size.calls += call.counts_call ? 1 : 0;
    size.bytes += static_cast<double>(call.bytes);
}

const std::vector<int> &destinations_of(MPI_Comm comm) {
    auto &destinations = info_on(comm).destinations;
    if (!destinations)
        destinations = Neighbours::of(comm).destinations;
    return *destinations;
}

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
                sizes.push_back(size);
            }
            collectives.push_back(to_bytes(name, collective.seconds, bits, sizes));
        }
        const Communicator &description = stats.description;
        parts.push_back(to_bytes(id, description.call, description.sequence, description.modelled,
                                 description.members, collectives));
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
        if (!description.members.empty())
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

std::vector<Communicator> CommStatsSum::communicators() const {
    std::vector<Communicator> all;
    for (const auto &[id, sum] : sums_) {
        if (sum.description.members.empty() || sum.uses.empty())
            continue;
        Communicator &communicator = all.emplace_back(sum.description);
        for (const auto &[name, use] : sum.uses) {
            communicator.collectives.push_back(
                {.name = name, .seconds = use.seconds / count_of(sum.description.members)});
            for (const auto &entry : use.sizes)
                communicator.collectives.back().sizes.push_back(entry.second);
        }
    }
    std::stable_sort(all.begin(), all.end(), [](const Communicator &a, const Communicator &b) {
        return std::tuple(a.call != "world", a.call, -count_of(a.members), a.sequence,
                          a.members.front()) < std::tuple(b.call != "world", b.call,
                                                          -count_of(b.members), b.sequence,
                                                          b.members.front());
    });
    return all;
}

} // namespace radixrank
