#include "runtime/mpi/comm_table.hpp"

#include "runtime/mpi/hooks.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <unordered_map>

namespace radixrank::comm_table {

std::atomic<unsigned> generation{1};

namespace {

// A null entry marks a freed communicator whose delete callbacks MPI may yet run.
struct Table {
    std::mutex mutex;
    std::unordered_map<MPI_Comm, std::shared_ptr<CommEntry>> entries;
    std::atomic<bool> is_incomplete = false; // memory has run out for some entry
};

Table *table = nullptr; // kept to the end

// The communicators that this thread is freeing: a delete callback may free another.
class Freeing {
public:
    explicit Freeing(MPI_Comm comm) : outer_depth_(depth_) {
        if (depth_ < comms_.size())
            comms_[depth_++] = comm;
    }
    Freeing(const Freeing &) = delete;
    Freeing &operator=(const Freeing &) = delete;
    ~Freeing() { depth_ = outer_depth_; }

    static bool includes(MPI_Comm comm) {
        return std::count(comms_.begin(), comms_.begin() + depth_, comm) > 0;
    }

private:
    static inline thread_local std::array<MPI_Comm, 16> comms_;
    static inline thread_local std::size_t depth_;
    std::size_t outer_depth_;
};

// A communicator with no entry was made by a call that we do not know, and is left alone. If this
// process has ever failed to make an entry, it must assume that the other members have one.
bool unlisted_is_within_job(MPI_Comm comm) {
    return (!table || table->is_incomplete) && group_is_within_job(comm);
}

// A session's communicators outlive MPI_COMM_WORLD.
bool world_has_ended() {
    int finalized = 0;
    RR_MPI(Finalized)(&finalized);
    return finalized != 0;
}

// By now another thread may have been given the same handle.
void forget(MPI_Comm comm, const std::shared_ptr<CommEntry> &entry_before) {
    const std::scoped_lock lock(table->mutex);
    generation++;
    const auto found = table->entries.find(comm);
    if (found == table->entries.end() || (entry_before && found->second != entry_before))
        return;
    if (RR_REQUESTS_DELAY_ATTRIBUTE_DELETION && entry_before)
        found->second = nullptr;
    else
        table->entries.erase(found);
}

int free_communicator(int (*next)(MPI_Comm *), MPI_Comm *handle) {
    if (!handle)
        return next(handle);
    MPI_Comm comm = *handle;
    const auto entry = find(comm);
    const Freeing freeing(comm);
    const int status = next(handle);
    if (status == MPI_SUCCESS)
        forget(comm, entry);
    return status;
}

} // namespace

void start() {
    table = new Table;
    RR_HOOK(Comm_free, free_communicator);
    RR_HOOK(Comm_disconnect, free_communicator);
}

std::shared_ptr<CommEntry> find(MPI_Comm comm) {
    const std::scoped_lock lock(table->mutex);
    const auto found = table->entries.find(comm);
    return found == table->entries.end() ? nullptr : found->second;
}

std::shared_ptr<CommEntry> find_or_add(MPI_Comm comm) {
    if (auto known = find(comm))
        return known;
    const auto fresh = std::make_shared<CommEntry>(
        CommEntry{.within_job = unlisted_is_within_job(comm), .internal = true});
    const std::scoped_lock lock(table->mutex);
    const auto &kept = table->entries.try_emplace(comm, fresh).first->second;
    return kept ? kept : fresh;
}

void replace(MPI_Comm comm, const CommEntry &entry) noexcept {
    const std::scoped_lock lock(table->mutex);
    generation++;
    table->entries.erase(comm);
    contained([&] { table->entries.emplace(comm, std::make_shared<CommEntry>(entry)); },
              [](const std::exception &) { table->is_incomplete = true; });
}

bool is_within_job(MPI_Comm comm) {
    if (!is_plausible_comm(comm) || Freeing::includes(comm) || world_has_ended())
        return false;
    if (table) {
        const std::scoped_lock lock(table->mutex);
        if (const auto found = table->entries.find(comm); found != table->entries.end())
            return found->second && found->second->within_job;
    }
    return unlisted_is_within_job(comm);
}

bool group_is_within_job(MPI_Comm comm) {
    if (is_inter(comm) || world_has_ended())
        return false;
    const OwnedGroup world = OwnedGroup::of(MPI_COMM_WORLD);
    const OwnedGroup own = OwnedGroup::of(comm);
    const int size = size_of(comm);
    constexpr int batch = 256;
    std::array<int, batch> ranks{};
    std::array<int, batch> in_world{};
    for (int first = 0; first < size; first += batch) {
        const int count = std::min(batch, size - first);
        std::iota(ranks.begin(), ranks.end(), first);
        check(RR_MPI(Group_translate_ranks)(own.group, count, ranks.data(), world.group,
                                            in_world.data()));
        if (std::count(in_world.begin(), in_world.begin() + count, MPI_UNDEFINED) > 0)
            return false;
    }
    return true;
}

} // namespace radixrank::comm_table
