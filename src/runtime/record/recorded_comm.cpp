// All members must file a communicator's calls under one identity. It is settled when the
// communicator is made, because ranks may first use their communicators in different orders.
#include "runtime/record/recorded_comm.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "runtime/mpi/comm_table.hpp"
#include "runtime/mpi/members.hpp"

#include <unordered_map>

namespace radixrank {

struct RecordedComm {
    CommDescription description = {}; // its members are null until they are needed
    std::uint64_t identity_when_made = 0;
    int duplicates = 0;
    CommStats *stats = nullptr;
    std::unordered_map<int, int> translated_peers = {}; // where the members do not say
    std::shared_ptr<const std::vector<int>> destinations = {};
};

namespace {

// Later communicators with the same members share an identity.
constexpr int most_sequences = 64;

// The lock guards every RecordedComm. It is never held in a call of MPI, which may hold its own
// when it calls us back.
struct RecordedComms {
    MPI_Comm world;
    std::shared_ptr<const JobLayout> job;
    std::mutex mutex = {};
};

RecordedComms *recorded_comms = nullptr; // kept to the end

std::shared_ptr<RecordedComm> recorded(MPI_Comm comm) {
    const auto entry = comm_table::find_or_add(comm);
    const std::scoped_lock lock(recorded_comms->mutex);
    if (!entry->recorded)
        entry->recorded = std::make_shared<RecordedComm>();
    return entry->recorded;
}

CommDescription describe(const std::vector<int> &world_ranks, const char *call, int sequence,
                         bool modelled) {
    std::uint64_t identity = modelled ? std::min(sequence, most_sequences) : 0;
    for (const char letter : std::string_view(modelled ? call : ""))
        identity = scrambled(identity + static_cast<unsigned char>(letter));
    for (const int rank : world_ranks)
        identity = scrambled(identity + 1 + static_cast<std::uint64_t>(rank));
    return {.identity = identity,
            .call = call,
            .sequence = sequence,
            .modelled = modelled,
            .members = std::make_shared<RankRuns>(world_ranks)};
}

// For a communicator whose making told us nothing, it asks MPI for the members within this job.
CommDescription description_of(MPI_Comm comm, RecordedComm &known) {
    std::unique_lock lock(recorded_comms->mutex);
    if (known.description.members)
        return known.description;
    const char *call = known.description.call;
    lock.unlock();
    auto ranks = ranks_in(recorded_comms->world, OwnedGroup::of(comm), sequence(size_of(comm)));
    const bool modelled = !is_inter(comm) && !contains(ranks, MPI_UNDEFINED);
    ranks.erase(std::remove(ranks.begin(), ranks.end(), MPI_UNDEFINED), ranks.end());
    const CommDescription found = describe(ranks, call, 1, modelled);
    lock.lock();
    return known.description = found;
}

// All members start the duplicates of a communicator in one order.
CommDescription describe_duplicate(const Creation &creation) {
    const auto parent = recorded(creation.parent);
    CommDescription description = description_of(creation.parent, *parent);
    const std::scoped_lock lock(recorded_comms->mutex);
    parent->duplicates = std::min(parent->duplicates + 1, most_sequences);
    description.call = creation.call;
    description.sequence = creation.sequence;
    if (description.modelled)
        description.identity =
            scrambled(description.identity + static_cast<std::uint64_t>(parent->duplicates));
    return description;
}

CommDescription describe(const Creation &creation) {
    if (!creation.launcher_ranks.empty()) {
        std::vector<int> ranks = creation.launcher_ranks;
        for (int &rank : ranks)
            rank = recorded_comms->job->new_ranks()[rank];
        return describe(ranks, creation.call, creation.sequence, true);
    }
    if (creation.relation == Creation::duplicate ||
        creation.relation == Creation::pending_duplicate)
        return describe_duplicate(creation);
    if (creation.relation == Creation::same_members)
        return describe(description_of(creation.parent, *recorded(creation.parent)).members->list(),
                        creation.call, 1, false);
    return {.call = creation.call};
}

RecordedComm made_as(const CommDescription &description) {
    return {.description = description,
            .identity_when_made = description.modelled ? description.identity : 0};
}

} // namespace

void start_recorded_comms(MPI_Comm world, const std::shared_ptr<const JobLayout> &job) {
    recorded_comms = new RecordedComms{.world = world, .job = job};
    *recorded(world) = made_as(describe(sequence(job->size()), "world", 1, true));
}

MPI_Comm recorded_world() { return recorded_comms->world; }

void note_creation(const Creation &creation) {
    const auto entry = comm_table::find(creation.comm);
    if (creation.failed || !entry)
        throw std::runtime_error(
            "a rank failed to note a new communicator, probably for lack of memory.");
    entry->recorded = std::make_shared<RecordedComm>(made_as(describe(creation)));
}

int world_rank_of(MPI_Comm comm, int peer) {
    if (peer == MPI_ANY_SOURCE)
        return MPI_UNDEFINED;
    if (comm == recorded_comms->world)
        return peer;
    const auto known = recorded(comm);
    std::unique_lock lock(recorded_comms->mutex);
    if (known->description.members && known->description.modelled &&
        peer < known->description.members->size())
        return (*known->description.members)[peer];
    if (const auto found = known->translated_peers.find(peer);
        found != known->translated_peers.end())
        return found->second;
    lock.unlock();
    const OwnedGroup peers(is_inter(comm) ? RR_MPI(Comm_remote_group) : RR_MPI(Comm_group), comm);
    const int rank = ranks_in(recorded_comms->world, peers, {peer}).front();
    lock.lock();
    return known->translated_peers[peer] = rank;
}

void to_world_ranks(MPI_Comm comm, std::vector<std::pair<int, MPI_Count>> &blocks) {
    if (blocks.empty() || comm == recorded_comms->world)
        return;
    const auto known = recorded(comm);
    std::unique_lock lock(recorded_comms->mutex);
    const auto members = known->description.modelled ? known->description.members : nullptr;
    lock.unlock();
    for (auto &[peer, bytes] : blocks)
        peer = members ? (*members)[peer] : world_rank_of(comm, peer);
}

std::uint64_t identity_of(MPI_Comm comm) { return recorded(comm)->identity_when_made; }

bool spans_job(MPI_Comm comm) {
    return comm == recorded_comms->world ||
           (size_of(comm) == recorded_comms->job->size() && !is_inter(comm));
}

// MPI lets only one thread at a time make collective calls on a communicator, so these two need no
// lock.

CommStats &stats_of(MPI_Comm comm) {
    const auto known = recorded(comm);
    if (!known->stats)
        known->stats = &stats_for(description_of(comm, *known), rank_in(recorded_comms->world));
    return *known->stats;
}

std::shared_ptr<const std::vector<int>> destinations_of(MPI_Comm comm) {
    const auto known = recorded(comm);
    if (!known->destinations)
        known->destinations = std::make_shared<std::vector<int>>(Neighbours::of(comm).destinations);
    return known->destinations;
}

} // namespace radixrank
