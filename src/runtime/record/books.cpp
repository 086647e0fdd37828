#include "runtime/record/books.hpp"

#include "core/base/bytes.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "runtime/mpi/attribute.hpp"
#include "runtime/mpi/members.hpp"
#include "runtime/record/tally.hpp"

namespace radixrank {

struct Book {
    struct Page {
        double seconds = 0;
        std::map<std::pair<int, int>, SizeClass> sizes; // by root, and by the bits of the size
    };

    Communicator head; // with members on the first member only
    std::map<std::string, Page, std::less<>> pages;
};

namespace {

// Of communicators with the same members, later ones share a book.
constexpr int most_twins = 64;

struct Notes {
    ~Notes() { communicator_generation++; }

    const char *call = "other";
    int sequence = 1;
    Book *book = nullptr;
    std::unordered_map<int, int> world_ranks = {};
    std::optional<std::vector<int>> destinations = {};
};

// The lock is never held in a call of MPI, which may hold its own when it calls us back.
struct Shelf {
    MPI_Comm world{};
    Sequences sequences;
    std::mutex mutex;
    std::mutex attaching;
    std::map<std::uint64_t, int> twins; // by the members' hash
    std::map<std::uint64_t, Book> books;
};

Shelf *shelf = nullptr; // kept to the end

Notes &notes_on(MPI_Comm comm) {
    if (Notes *notes = Attribute<Notes>::find(comm))
        return *notes;
    const std::scoped_lock lock(shelf->attaching);
    Notes *notes = Attribute<Notes>::find(comm);
    return notes ? *notes : Attribute<Notes>::set(comm, std::make_unique<Notes>());
}

int note_creation(const char *call, MPI_Comm *made) {
    Notes &notes = notes_on(*made);
    notes.call = call;
    notes.sequence = shelf->sequences.next(call, size_of(*made));
    return MPI_SUCCESS;
}

} // namespace

void open_books(MPI_Comm world) {
    shelf = new Shelf;
    shelf->world = world;
    notes_on(world).call = "world";
    after_creation<note_creation>();
}

MPI_Comm recorded_world() { return shelf->world; }

int world_rank_of(MPI_Comm comm, int peer) {
    if (comm == shelf->world)
        return peer;
    Notes &notes = notes_on(comm);
    std::unique_lock lock(shelf->mutex);
    if (const auto known = notes.world_ranks.find(peer); known != notes.world_ranks.end())
        return known->second;
    lock.unlock();
    const int rank = ranks_in(shelf->world, comm, {peer}, true).front();
    lock.lock();
    return notes.world_ranks[peer] = rank;
}

// MPI lets only one thread at a time make collective calls on a communicator.
Book &book_of(MPI_Comm comm) {
    Notes &notes = notes_on(comm);
    if (notes.book)
        return *notes.book;
    auto members = ranks_in(shelf->world, comm, sequence(size_of(comm)));
    const bool modelled = !is_inter(comm) && !contains(members, MPI_UNDEFINED);
    members.erase(std::remove(members.begin(), members.end(), MPI_UNDEFINED), members.end());
    std::uint64_t hash = modelled ? 1 : 2;
    for (const int rank : members)
        hash = scrambled(hash + static_cast<std::uint64_t>(rank));
    if (members.front() != rank_in(shelf->world))
        members.clear();

    const std::scoped_lock lock(shelf->mutex);
    int &twins = shelf->twins[hash];
    twins = std::min(twins + 1, most_twins);
    const Book fresh{{notes.call, notes.sequence, modelled, members, {}}, {}};
    notes.book =
        &shelf->books.try_emplace(hash + static_cast<std::uint64_t>(twins), fresh).first->second;
    return *notes.book;
}

void enter(Book &book, const Entry &entry, double seconds) {
    const std::scoped_lock lock(shelf->mutex);
    auto page = book.pages.find(entry.name);
    if (page == book.pages.end())
        page = book.pages.try_emplace(entry.name).first;
    page->second.seconds += seconds;
    if (!entry.counts_call && entry.bytes == 0)
        return;
    const int bits =
        entry.by_size ? 64 - __builtin_clzll(static_cast<std::uint64_t>(entry.bytes) | 1) : 0;
    SizeClass &size = page->second.sizes[{entry.root, bits}];
    size.root = entry.root;
    size.calls += entry.counts_call ? 1 : 0;
    size.bytes += static_cast<double>(entry.bytes);
}

const std::vector<int> &destinations_of(MPI_Comm comm) {
    auto &destinations = notes_on(comm).destinations;
    if (!destinations)
        destinations = Neighbours::of(comm).destinations;
    return *destinations;
}

std::string books_record() {
    const std::scoped_lock lock(shelf->mutex);
    std::vector<std::string> records;
    for (const auto &[id, book] : shelf->books) {
        std::vector<std::string> pages;
        for (const auto &[name, page] : book.pages) {
            std::vector<int> bits;
            std::vector<SizeClass> sizes;
            for (const auto &[key, size] : page.sizes) {
                bits.push_back(key.second);
                sizes.push_back(size);
            }
            pages.push_back(to_bytes(name, page.seconds, bits, sizes));
        }
        const Communicator &head = book.head;
        records.push_back(
            to_bytes(id, head.call, head.sequence, head.modelled, head.members, pages));
    }
    return to_bytes(records);
}

void Audit::add(const std::string &record) {
    std::vector<std::string> books;
    from_bytes(record, books);
    for (const auto &book : books) {
        std::uint64_t id = 0;
        Communicator head;
        std::vector<std::string> pages;
        from_bytes(book, id, head.call, head.sequence, head.modelled, head.members, pages);
        Sum &sum = sums_[id];
        if (!head.members.empty())
            sum.head = head;
        for (const auto &page : pages) {
            CollectiveUse part;
            std::vector<int> bits;
            from_bytes(page, part.name, part.seconds, bits, part.sizes);
            Use &use = sum.uses[part.name];
            use.seconds += part.seconds;
            for (std::size_t i = 0; i < bits.size(); i++) {
                SizeClass &size = use.sizes[{part.sizes[i].root, bits[i]}];
                size = {part.sizes[i].root, size.calls + part.sizes[i].calls,
                        size.bytes + part.sizes[i].bytes};
            }
        }
    }
}

std::vector<Communicator> Audit::communicators() const {
    std::vector<Communicator> all;
    for (const auto &[id, sum] : sums_) {
        if (sum.head.members.empty() || sum.uses.empty())
            continue;
        Communicator &communicator = all.emplace_back(sum.head);
        for (const auto &[name, use] : sum.uses) {
            communicator.collectives.push_back(
                {name, use.seconds / count_of(sum.head.members), {}});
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
