#include "runtime/mpi/comm_table.hpp"

#include "runtime/mpi/hooks.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <unordered_map>
#include <vector>

namespace radixrank::comm_table {

std::atomic<unsigned> generation{1};

namespace {

// All members must know whether a communicator is within the job, even one that had no memory for
// its entry. That one notes the handle in room that it has reserved.
struct Table {
    static constexpr std::size_t most_without_entry = 4096;

    void remove(MPI_Comm comm) {
        entries.erase(comm);
        without_entry.erase(std::remove(without_entry.begin(), without_entry.end(), comm),
                            without_entry.end());
    }

    std::mutex mutex;
    std::unordered_map<MPI_Comm, std::shared_ptr<CommEntry>> entries;
    std::vector<MPI_Comm> without_entry;
    bool is_incomplete = false; // that room has run out too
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

// By now another thread may have been given the same handle.
void forget(MPI_Comm comm, const std::shared_ptr<CommEntry> &entry_before) {
    const std::scoped_lock lock(table->mutex);
    generation++;
    const auto found = table->entries.find(comm);
    if (!entry_before || (found != table->entries.end() && found->second == entry_before))
        table->remove(comm);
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
    table->without_entry.reserve(Table::most_without_entry);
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
    const auto fresh =
        std::make_shared<CommEntry>(CommEntry{.within_job = is_within_job(comm), .internal = true});
    const std::scoped_lock lock(table->mutex);
    return table->entries.try_emplace(comm, fresh).first->second;
}

void replace(MPI_Comm comm, const CommEntry &entry) noexcept {
    const std::scoped_lock lock(table->mutex);
    generation++;
    table->remove(comm);
    contained([&] { table->entries.emplace(comm, std::make_shared<CommEntry>(entry)); },
              [&](const std::exception &) {
                  if (table->without_entry.size() == Table::most_without_entry)
                      table->is_incomplete = true;
                  else if (entry.within_job)
                      table->without_entry.push_back(comm);
              });
}

bool is_within_job(MPI_Comm comm) {
    if (!is_plausible_comm(comm) || Freeing::includes(comm) || world_has_ended())
        return false;
    if (table) {
        const std::scoped_lock lock(table->mutex);
        if (const auto found = table->entries.find(comm); found != table->entries.end())
            return found->second->within_job;
        if (std::count(table->without_entry.begin(), table->without_entry.end(), comm) > 0)
            return true;
        if (!table->is_incomplete)
            return false;
    }
    return group_is_within_job(comm);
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
