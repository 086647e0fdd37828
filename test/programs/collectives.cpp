// A property test: each collective gives the bytes that MPI's own gives. MPI's own is the
// non-blocking form, which the library leaves alone. All ranks draw the same cases from the seed.
// It prints the calls in which count_sends.so saw the library send.
// Usage: collectives SEED CASES [THREADS]
#include "common.h"

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

extern "C" long sends_of_thread() __attribute__((weak));

namespace {

using Ints = std::vector<int>;

// By the name of each call that was tried, the messages that the library sent in it.
using Sends = std::map<std::string, long>;

void add_strided(void *in, void *out, int *count, MPI_Datatype *type) {
    MPI_Aint lower = 0;
    MPI_Aint extent = 0;
    MPI_Type_get_extent(*type, &lower, &extent);
    const auto stride = extent / static_cast<MPI_Aint>(sizeof(int));
    for (MPI_Aint i = 0; i < *count; i++)
        static_cast<int *>(out)[i * stride] += static_cast<int *>(in)[i * stride];
}

// Associative, but not commutative.
void keep_first(void *in, void *out, int *count, MPI_Datatype *) {
    std::copy_n(static_cast<int *>(in), *count, static_cast<int *>(out));
}

// Ways to lay out `ints` integers.
struct Layout {
    Layout(int kind, int ints) : count(ints) {
        if (kind == 1) { // every other one
            MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &type);
        } else if (kind == 2 && ints > 0) { // all as one item
            MPI_Type_contiguous(std::exchange(count, 1), MPI_INT, &type);
        } else if (kind == 3 && ints % 2 == 0) { // pairs back to front, which has no gaps
            const int places[] = {1, 0};
            MPI_Type_create_indexed_block(2, 1, places, MPI_INT, &type);
            count /= 2;
        }
        if (type != MPI_INT)
            MPI_Type_commit(&type);
    }
    Layout(const Layout &) = delete;
    ~Layout() {
        if (type != MPI_INT)
            MPI_Type_free(&type);
    }

    int count;
    MPI_Datatype type = MPI_INT;
};

class Trial {
public:
    Trial(MPI_Comm parent, unsigned seed, Sends &sends)
        : shared_(seed), own_(seed * 100 + rank_in(parent)), sends_(sends) {
        const int shape = draw(4);
        MPI_Comm_split(parent, shape == 0 ? static_cast<int>(own_() % 5 == 0) : 0,
                       shape == 1 ? 0 : static_cast<int>(own_() % 100), &comm_);
        rank_ = rank_in(comm_);
        size_ = size_of(comm_);
    }
    Trial(const Trial &) = delete;
    ~Trial() { MPI_Comm_free(&comm_); }

    // A wildcard receive of the program's stays open all the while, and must catch none of ours.
    void run() {
        int token = -1;
        MPI_Request open = MPI_REQUEST_NULL;
        MPI_Irecv(&token, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm_, &open);
        for (int i = 0; i < 2; i++) {
            bcast();
            reduce();
            allgather();
        }
        neighbours();
        MPI_Send(&rank_, 1, MPI_INT, rank_, 0, comm_);
        MPI_Wait(&open, MPI_STATUS_IGNORE);
        EXPECT(token == rank_);
    }

private:
    int draw(int limit) { return static_cast<int>(shared_() % limit); }
    int own_kind() { return static_cast<int>(own_() % 4); }

    int some_count(int most) {
        const int counts[] = {0, 1, 2 + draw(100), draw(most / 8), draw(most)};
        return counts[draw(5)];
    }

    Ints noise(int ints) {
        Ints values(2 * static_cast<std::size_t>(ints) + 2);
        std::generate(values.begin(), values.end(), [&] { return own_() % 1000; });
        return values;
    }

    template <class Ours, class Theirs>
    void agree(const char *name, const Ints &start, Ours ours, Theirs theirs) {
        Ints got = start;
        Ints expected = start;
        MPI_Request request = MPI_REQUEST_NULL;
        const long before = sends_of_thread();
        ours(got.data());
        // A communicator's first call may send only to plan, and then leave the work to MPI.
        sends_[name] += first_call_ ? 0 : sends_of_thread() - before;
        first_call_ = false;
        theirs(expected.data(), &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT(got == expected);
    }
#define AGREE(start, Name, name, ...)                                                              \
    agree(                                                                                         \
        #Name, start, [&](int *out) { MPI_##Name(__VA_ARGS__); },                                  \
        [&](int *out, MPI_Request *r) { MPI_I##name(__VA_ARGS__, r); })

    void bcast() {
        const int ints = some_count(150000);
        const int root = draw(size_);
        const Layout layout(own_kind(), ints);
        AGREE(noise(ints), Bcast, bcast, out, layout.count, layout.type, root, comm_);
    }

    void reduce() {
        const int ints = some_count(100000);
        int root = draw(size_);
        int kind = draw(6);
        if (kind == 1 && mpi_is("MVAPICH")) // 4.1 aborts if an operation is not commutative
            kind = 0;
        const bool in_place = draw(2) == 0;
#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40100000 // its own crashes for other roots
        root = in_place ? 0 : root;
#endif
        const Layout layout(kind == 0 ? 1 : 0, ints);
        MPI_Op op = kind == 2 ? MPI_MAXLOC : kind == 3 ? MPI_MAX : MPI_SUM;
        if (kind < 2)
            MPI_Op_create(kind == 0 ? add_strided : keep_first, kind == 0, &op);
        MPI_Datatype type = kind == 2 ? MPI_2INT : layout.type;
        const Ints in = noise(ints);
        const void *source = in_place ? MPI_IN_PLACE : in.data();
        AGREE(noise(ints), Allreduce, allreduce, source, out, ints, type, op, comm_);
        AGREE(noise(ints), Reduce, reduce, rank_ == root ? source : in.data(),
              rank_ == root ? out : nullptr, ints, type, op, root, comm_);
        if (kind < 2)
            MPI_Op_free(&op);
    }

    void allgather() {
        const int ints = some_count(10000);
        const Layout sent(own_kind(), ints);
        const Layout received(own_kind(), ints);
        const Ints in = noise(ints);
        const void *source = draw(2) == 0 ? MPI_IN_PLACE : in.data();
        AGREE(noise(ints * size_), Allgather, allgather, source, sent.count, sent.type, out,
              received.count, received.type, comm_);
    }

    // A dense directed graph with repeated edges and loops, and one rank that stands apart.
    void neighbours() {
        std::mt19937 random(shared_());
        const int base = static_cast<int>(random() % 40);
        const auto ints_from = [&](int rank) {
            return rank == 2 && base % 4 == 0 ? 3000 : base + rank;
        };
        Ints sources;
        Ints destinations;
        for (int i = 0; i < 2 * size_ * size_; i++) {
            const int from = static_cast<int>(random() % size_);
            const int to = static_cast<int>(random() % size_);
            if (from == rank_ && from != 1 && to != 1)
                destinations.push_back(to);
            if (to == rank_ && from != 1 && to != 1)
                sources.push_back(from);
        }
#ifdef MPICH_VERSION // Open MPI refuses it in a graph
        if (rank_ == 0) {
            sources.insert(sources.begin(), MPI_PROC_NULL);
            destinations.push_back(MPI_PROC_NULL);
        }
#endif
        const int in_degree = static_cast<int>(sources.size());
        const int out_degree = static_cast<int>(destinations.size());
        sources.push_back(0);
        destinations.push_back(0);
        const Ints weights(sources.size() + destinations.size(), 1);
        MPI_Comm graph = MPI_COMM_NULL;
        MPI_Dist_graph_create_adjacent(comm_, in_degree, sources.data(), weights.data(), out_degree,
                                       destinations.data(), weights.data(), MPI_INFO_NULL, 0,
                                       &graph);
        first_call_ = true;

        const Layout sent(own_kind(), base);
        const Layout received(own_kind(), base);
        const Ints in = noise(3000 * out_degree + 3000);
        const Ints start = noise(3000 * in_degree);
        AGREE(start, Neighbor_allgather, neighbor_allgather, in.data(), sent.count, sent.type, out,
              received.count, received.type, graph);
        AGREE(start, Neighbor_alltoall, neighbor_alltoall, in.data(), sent.count, sent.type, out,
              received.count, received.type, graph);

        // The third call is not one at which the ranks agree on sizes, so large blocks are tried
        // too.
        const Layout item(static_cast<int>(own_() % 2), 1);
        Ints in_counts;
        Ints places;
        for (const int source : sources)
            in_counts.push_back(ints_from(std::max(source, 0)));
        for (int i = 0; i <= std::max(in_degree, out_degree); i++)
            places.push_back(3000 * i);
        const Ints counts(destinations.size(), ints_from(rank_));
        AGREE(start, Neighbor_alltoallv, neighbor_alltoallv, in.data(), counts.data(),
              places.data(), MPI_INT, out, in_counts.data(), places.data(), item.type, graph);
        AGREE(start, Neighbor_allgatherv, neighbor_allgatherv, in.data(), counts[0], item.type, out,
              in_counts.data(), places.data(), MPI_INT, graph);
        AGREE(start, Neighbor_allgather, neighbor_allgather, in.data(), sent.count, sent.type, out,
              received.count, received.type, graph);
        MPI_Comm_free(&graph);
    }

    std::mt19937 shared_;
    std::mt19937 own_;
    Sends &sends_;
    bool first_call_ = true;
    MPI_Comm comm_ = MPI_COMM_NULL;
    int rank_;
    int size_;
};

// Addresses in the datatype, and a grid with edges to nobody.
void special_cases() {
    const int rank = rank_in(MPI_COMM_WORLD);
    Ints data(50000, rank);
    const int length = static_cast<int>(data.size());
    MPI_Aint address = 0;
    MPI_Datatype absolute = MPI_DATATYPE_NULL;
    MPI_Get_address(data.data(), &address);
    MPI_Type_create_hindexed(1, &length, &address, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);
    MPI_Bcast(MPI_BOTTOM, 1, absolute, 3, MPI_COMM_WORLD);
    EXPECT(data == Ints(data.size(), 3));
    MPI_Type_free(&absolute);

    const int size = size_of(MPI_COMM_WORLD);
    const int periodic = 0;
    int got[2] = {-1, -1};
    MPI_Comm line = MPI_COMM_NULL;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, line);
    EXPECT(got[0] == rank - 1 && got[1] == (rank + 1 < size ? rank + 1 : -1));
    MPI_Comm_set_errhandler(line, MPI_ERRORS_RETURN);
    EXPECT(MPI_Bcast(data.data(), length, MPI_INT, size, line) != MPI_SUCCESS);
    EXPECT(MPI_Allreduce(MPI_IN_PLACE, data.data(), length, MPI_INT, MPI_OP_NULL, line) !=
           MPI_SUCCESS);
    EXPECT(MPI_Allreduce(MPI_IN_PLACE, data.data(), length, MPI_FLOAT, MPI_BAND, line) !=
           MPI_SUCCESS);
    MPI_Comm_free(&line);
}

void print_calls_with_sends(const std::vector<Sends> &by_thread) {
    for (const auto &call : by_thread.front()) {
        long count = 0;
        for (const Sends &sends : by_thread)
            count += sends.at(call.first);
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Iallreduce(MPI_IN_PLACE, &count, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (count > 0 && rank_in(MPI_COMM_WORLD) == 0)
            puts(call.first.c_str());
    }
}

} // namespace

int main(int argc, char **argv) {
    const auto number = [&](int i) {
        return i < argc ? static_cast<int>(strtol(argv[i], nullptr, 10)) : 1;
    };
    int provided = 0;
    MPI_Init_thread(&argc, &argv, number(3) > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &provided);
    std::vector<MPI_Comm> comms(number(3));
    for (MPI_Comm &comm : comms)
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    std::vector<Sends> sends(number(3));
    const auto work = [&](int thread) {
        for (int i = 0; i < number(2); i++)
            Trial(comms[thread], number(1) * 1000 + thread * 100 + i, sends[thread]).run();
    };
    std::vector<std::thread> threads;
    for (int thread = 1; thread < number(3); thread++)
        threads.emplace_back(work, thread);
    work(0);
    for (auto &thread : threads)
        thread.join();
    special_cases();
    print_calls_with_sends(sends);
    MPI_Finalize();
    return 0;
}
