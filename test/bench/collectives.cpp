// Times MPI's own collectives against ours, in turn, on ranks that are packed and then spread.
// Usage: collectives HIERARCHY SECONDS [COLLECTIVE...]
//
// It is linked to the runtime's collectives, since a simulator takes no preload, and runs them at
// every size. "used" says whether the library would, by default. The launch must be by blocks.
#include "core/base/text.hpp"
#include "core/collective/kinds.hpp"
#include "core/order/hierarchy.hpp"
#include "runtime/collectives/neighbourhood.hpp"

#include <cmath>
#include <cstdio>

#include <dlfcn.h>

void *rr_mpi_function(const char *name) { return dlsym(RTLD_DEFAULT, name); }
void *rr_mpi_variable(const char *name) { return dlsym(RTLD_DEFAULT, name); }

namespace radixrank {
namespace {

using Call = std::function<void()>;

// A barrier lets ranks go at different times, which in a simulator the clock can put right.
void start_together(MPI_Comm comm) {
#ifdef SMPI_H
    double start = MPI_Wtime() + 1e-2;
    MPI_Allreduce(MPI_IN_PLACE, &start, 1, MPI_DOUBLE, MPI_MAX, comm);
    const timespec pause{0, static_cast<long>(1e9 * (start - MPI_Wtime()))};
    nanosleep(&pause, nullptr);
#else
    MPI_Barrier(comm);
#endif
}

// Calls cannot overlap, and the slowest rank's time counts.
double seconds_for(const Call &call, int times, MPI_Comm comm) {
    double total = 0;
    for (int i = 0; i < times; i++) {
        start_together(comm);
        const double start = MPI_Wtime();
        call();
        total += MPI_Wtime() - start;
    }
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_MAX, comm);
    return total / times;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// With no time to fill, as in a simulator, each is timed once.
std::pair<double, double> race(const Call &theirs, const Call &ours, double seconds,
                               MPI_Comm comm) {
    const std::pair first(seconds_for(theirs, 1, comm), seconds_for(ours, 1, comm));
    if (seconds == 0)
        return first;
    constexpr int rounds = 5;
    const int times =
        static_cast<int>(std::clamp(seconds / rounds / (first.first + first.second), 1.0, 50.0));
    std::vector<double> a;
    std::vector<double> b;
    for (int round = 0; round < rounds; round++) {
        a.push_back(seconds_for(theirs, times, comm));
        b.push_back(seconds_for(ours, times, comm));
    }
    return {median(a), median(b)};
}

// Those within 2 steps on a periodic grid.
std::vector<int> moore_neighbours(int rank, int size) {
    int sizes[2] = {0, 0};
    MPI_Dims_create(size, 2, sizes);
    std::vector<int> list;
    for (int i = 0; i < 25; i++)
        if (i != 12)
            list.push_back((rank / sizes[1] + i / 5 - 2 + 2 * sizes[0]) % sizes[0] * sizes[1] +
                           (rank + i % 5 - 2 + 2 * sizes[1]) % sizes[1]);
    return list;
}

class Bench {
public:
    Bench(const Layout &layout, const Order &order) : placement_{layout, Map(layout, order)} {
        MPI_Comm_split(MPI_COMM_WORLD, 0, placement_.map.ranks_by_slot()[rank_in(MPI_COMM_WORLD)],
                       &own_.comm);
        Exchange::together(own_.comm, [&](const Exchange &exchange) {
            context_ = CollectiveContext::create(exchange, placement_, own_.comm, tags_);
        });
        peers_ = moore_neighbours(rank_in(own_.comm), layout.size());
#ifndef SMPI_H // SimGrid has no graph topologies
        const std::vector<int> weights(peers_.size(), 1);
        MPI_Dist_graph_create_adjacent(own_.comm, 24, peers_.data(), weights.data(), 24,
                                       peers_.data(), weights.data(), MPI_INFO_NULL, 0,
                                       &graph_.comm);
#endif
    }

    // An Allgather's size is that of its result.
    void measure(const std::string &name, int bytes, const char *placement, double seconds) {
        MPI_Comm comm = own_.comm;
        if (name == "neighbor" && !neighbourhood_)
            Exchange::together(comm, [&](const Exchange &exchange) {
                neighbourhood_ =
                    std::make_unique<Neighbourhood>(exchange, *context_, peers_, peers_, 4096);
                neighbourhood_->prepare(Neighbourhood::allgather_form, {});
            });
        const int count = std::max(name == "allgather" ? bytes / context_->size() : bytes, 8) / 8;
        std::vector<double> in(count, 1);
        std::vector<double> out(count * (name == "allgather"  ? context_->size()
                                         : name == "neighbor" ? 24
                                                              : 1));
        const Datatype type(MPI_DOUBLE);
        const Buffer own(in.data(), count, type);
        const Buffer first(out.data(), count, type);
        const int root = context_->size() / 3;

        const std::map<std::string, std::pair<Call, Call>> calls = {
            {"bcast",
             {[&] { MPI_Bcast(own.base, count, MPI_DOUBLE, root, comm); },
              [&] { broadcast(*context_, own, root); }}},
            {"reduce",
             {[&] { MPI_Reduce(own.base, first.base, count, MPI_DOUBLE, MPI_SUM, root, comm); },
              [&] { reduce(*context_, own.base, first, MPI_SUM, root); }}},
            {"allreduce",
             {[&] { MPI_Allreduce(own.base, first.base, count, MPI_DOUBLE, MPI_SUM, comm); },
              [&] { allreduce(*context_, own.base, first, MPI_SUM); }}},
            {"allgather",
             {[&] {
                  MPI_Allgather(own.base, count, MPI_DOUBLE, first.base, count, MPI_DOUBLE, comm);
              },
              [&] {
                  std::copy(in.begin(), in.end(), &out[rank_in(comm) * in.size()]);
                  allgather(*context_, first);
              }}},
            {"neighbor",
             {[&] { their_neighbours(own, first); },
              [&] {
                  neighbourhood_->run(Neighbourhood::allgather_form,
                                      NeighbourBlocks::even(own.base, count, 0, MPI_DOUBLE),
                                      NeighbourBlocks::even(first.base, count, count, MPI_DOUBLE));
              }}}};
        const auto &[theirs, ours] = calls.at(name);
        const CollectiveKind &kind = collective_kinds[collective_named(name)];
        const bool used =
            name == "neighbor"
                ? bytes <= kind.default_size
                : bytes >= kind.default_size &&
                      kind.suits(Situation::of(placement_, RR_LARGE_ALLGATHER_IS_RING), bytes);
        const auto [before, after] = race(theirs, ours, seconds, comm);
        if (rank_in(comm) == 0)
            std::printf("%-9s %-6s %8d B  MPI %10.1f us  ours %10.1f us  ratio %5.2f  %s\n",
                        name.c_str(), placement, bytes, 1e6 * before, 1e6 * after, after / before,
                        used ? "used" : "unused");
        std::fflush(stdout);
    }

private:
    void their_neighbours(const Buffer &own, const Buffer &first) const {
#ifdef SMPI_H // what both MPIs do
        std::vector<MPI_Request> requests;
        for (int i = 0; i < 24; i++) {
            requests.push_back(context_->channel.receive(first.part(i * own.count, own.count),
                                                         context_->slot_of(peers_[i])));
            requests.push_back(context_->channel.send(own, context_->slot_of(peers_[i])));
        }
        context_->channel.wait_all(requests.data(), requests.size());
#else
        const int count = static_cast<int>(own.count);
        MPI_Neighbor_allgather(own.base, count, MPI_DOUBLE, first.base, count, MPI_DOUBLE,
                               graph_.comm);
#endif
    }

    Placement placement_;
    OwnedComm own_;
    OwnedComm graph_;
    TagPool tags_ = {};
    std::unique_ptr<CollectiveContext> context_;
    std::vector<int> peers_;
    std::unique_ptr<Neighbourhood> neighbourhood_;
};

void run(const std::vector<std::string> &words) {
    const int size = size_of(MPI_COMM_WORLD);
    const Layout layout(Hierarchy::parse(words.at(0)).fitted_to(size), size);
    std::vector<std::string> names(words.begin() + 2, words.end());
    if (names.empty())
        names = {"bcast", "reduce", "allreduce", "allgather", "neighbor"};
    Bench packed(layout, Order::packed(layout.depth()));
    Bench spread(layout, Order::spread(layout.depth()));
    for (const auto &name : names)
        for (Bench *bench : {&packed, &spread})
            for (const int bytes :
                 name == "neighbor" ? std::vector{8, 64, 256, 1024, 4096}
                                    : std::vector{8, 1 << 10, 1 << 14, 1 << 18, 1 << 20, 1 << 22})
                bench->measure(name, bytes, bench == &packed ? "packed" : "spread",
                               std::stod(words.at(1)));
}

} // namespace
} // namespace radixrank

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    try {
        radixrank::run({argv + 1, argv + argc});
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Finalize();
    return 0;
}
