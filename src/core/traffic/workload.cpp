// The algorithms and their switch-over sizes are MPICH's, after Thakur, Rabenseifner and Gropp
// (2005). Where Open MPI 4.1's differ much, as its pml_monitoring shows, they are followed too.
#include "core/traffic/workload.hpp"

#include "core/base/text.hpp"

#include <map>

namespace radixrank {
namespace {

using Shape = GroupTraffic::Shape;

constexpr double kibibyte = 1024;

// "ibcast" and "bcast_init" are "bcast".
std::string family_of(std::string name) {
    name = replaced(replaced(name, "_init", ""), "_block", "");
    return starts_with(name, "i") ? name.substr(1) : name;
}

class Expansion {
public:
    Expansion(const Communicator &communicator, const std::string &mpi, Workload &workload)
        : members_(communicator.members), size_(count_of(members_)), by_node_(mpi == "mpich"),
          open_mpi_(mpi == "openmpi"), workload_(workload) {
        while (power_ * 2 <= size_)
            power_ *= 2;
    }

    void add(const CollectiveUse &use) {
        const std::string family = family_of(use.name);
        // Trees from ever new roots would fill the matrix.
        const bool spanning = use.sizes.size() > 256;
        for (const auto &size : use.sizes) {
            calls_ = size.calls;
            root_ = size.root;
            if (calls_ > 0)
                add(family, size.bytes / calls_, spanning || (by_node_ && family == use.name));
        }
    }

    void finish() {
        for (const auto &[shape, total] : groups_)
            workload_.groups.push_back({.shape = shape,
                                        .members = members_,
                                        .bytes = total.bytes,
                                        .messages = total.messages});
    }

private:
    void add(const std::string &family, double bytes, bool spanning) {
        const bool small = bytes <= 2 * kibibyte;
        if ((family == "bcast" || family == "reduce") && spanning)
            group(Shape::spanning, bytes, 1);
        else if (family == "bcast" && open_mpi_ && !small)
            wide_tree(bytes);
        else if (family == "bcast" || family == "reduce")
            binomial(family == "bcast", [&](int) { return bytes; });
        else if (family == "gather" || family == "scatter")
            binomial(family == "scatter", [&](int below) { return bytes * below / size_; });
        else if ((family == "barrier" || (family == "allreduce" && small)) && spanning)
            group(Shape::spanning, 2 * bytes, 2);
        else if (family == "allreduce" && !small)
            butterfly(bytes, [&](int step) { return bytes / step; });
        else if (family == "allreduce" || family == "barrier" || family == "scan" ||
                 family == "exscan")
            butterfly(bytes, [&](int) { return bytes; });
        else if (family == "allgather" || family == "allgatherv")
            allgather(bytes, family == "allgatherv");
        else if (family == "reduce_scatter" && bytes < 512 * kibibyte)
            butterfly(bytes / 2, [&](int step) { return bytes * step / power_; });
        else if (family == "reduce_scatter" && open_mpi_)
            ring(bytes);
        else if (family == "reduce_scatter")
            group(Shape::all_pairs, bytes / size_, 1);
        else if (family == "alltoall")
            group(Shape::all_pairs, bytes / size_ / size_, 1);
    }

    void send(int from, int to, double bytes, double messages = 1) {
        workload_.pairs.flows.push_back({members_[(from + root_) % size_],
                                         members_[(to + root_) % size_], bytes * calls_,
                                         messages * calls_});
    }

    void group(Shape shape, double bytes, double messages) {
        groups_[shape].bytes += bytes * calls_;
        groups_[shape].messages += messages * calls_;
    }

    // `bytes` is given the size of the subtree.
    template <class Bytes>
    void binomial(bool down, Bytes bytes) {
        for (int child = 1; child < size_; child++) {
            const int step = child & -child;
            send(down ? child - step : child, down ? child : child - step,
                 bytes(std::min(step, size_ - child)));
        }
    }

    // Partners are 1, 2, 4, ... apart. Ranks beyond a power of two first hand over to a neighbour.
    template <class Bytes>
    void butterfly(double handed_over, Bytes bytes) {
        const int extra = size_ - power_;
        const auto rank = [&](int i) { return i < extra ? 2 * i + 1 : i + extra; };
        for (int i = 0; i < extra; i++) {
            send(2 * i, 2 * i + 1, handed_over);
            send(2 * i + 1, 2 * i, handed_over);
        }
        for (int step = 1; step < power_; step *= 2)
            for (int i = 0; i < power_; i++)
                send(rank(i), rank(i ^ step), bytes(step));
    }

    // A binomial tree whose late, many edges are the long ones; in a small group, a star.
    void wide_tree(double bytes) {
        for (int child = 1, step = 1; child < size_; child++) {
            step *= child == 2 * step ? 2 : 1;
            send(size_ < 16 ? 0 : child - step, child, bytes);
        }
    }

    void ring(double bytes) {
        for (int i = 0; i < size_; i++)
            send(i, i + 1, bytes - bytes / size_, size_ - 1);
    }

    void allgather(double bytes, bool uneven) {
        const double block = bytes / size_;
        if (power_ == size_ && (open_mpi_ ? !uneven : bytes < 512 * kibibyte))
            butterfly(0, [&](int step) { return block * step; });
        else if (bytes >= 80 * kibibyte && !(open_mpi_ && uneven))
            ring(bytes);
        else // Bruck's
            for (int step = 1; step < size_; step *= 2)
                for (int i = 0; i < size_; i++)
                    send(i + step, i, block * std::min(step, size_ - step));
    }

    const std::vector<int> &members_;
    int size_;
    int power_ = 1; // of two, the largest that fits
    bool by_node_;
    bool open_mpi_;
    Workload &workload_;
    std::map<Shape, Flow> groups_;
    double calls_ = 0;
    int root_ = 0;
};

} // namespace

Workload Workload::take_from(Recording &recording) {
    Workload workload{.pairs = std::move(recording.traffic)};
    workload.pairs.add(recording.collective_traffic);
    recording.traffic = recording.collective_traffic = {.ranks = workload.pairs.ranks, .flows = {}};
    std::size_t merged = workload.pairs.flows.size();
    for (const auto &communicator : recording.communicators) {
        if (!communicator.modelled || communicator.members.size() < 2)
            continue;
        Expansion expansion(communicator, recording.job ? recording.job->mpi : "", workload);
        for (const auto &use : communicator.collectives) {
            expansion.add(use);
            if (workload.pairs.flows.size() > 2 * merged) {
                workload.pairs.merge();
                merged = workload.pairs.flows.size();
            }
        }
        expansion.finish();
    }
    workload.pairs.merge();
    return workload;
}

Traffic Workload::flattened() && {
    double memberships = 1;
    for (const auto &group : groups)
        memberships += static_cast<double>(group.members.size());
    const int most_peers = static_cast<int>(std::clamp(1e6 / memberships, 2.0, 128.0));
    Traffic traffic = std::move(pairs);
    for (const auto &group : groups) {
        const int size = count_of(group.members);
        const int peers = std::min(size - 1, most_peers);
        const double share = (group.shape == Shape::all_pairs ? size - 1.0 : 1.0) / peers;
        for (int i = 0; i < size; i++) {
            for (std::int64_t peer = 0; peer < peers; peer++) {
                const auto other = (i + 1 + peer * (size - 1) / peers) % size;
                traffic.flows.push_back({group.members[i], group.members[other],
                                         group.bytes * share, group.messages * share});
            }
        }
    }
    return traffic;
}

} // namespace radixrank
