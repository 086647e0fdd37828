// The algorithms and their switch-over sizes are MPICH's, after Thakur, Rabenseifner and Gropp
// (2005). Where Open MPI 4.1's differ much, its own are followed too.
#include "core/recording/collective_traffic.hpp"

#include "core/base/text.hpp"

#include <cmath>
#include <map>
#include <numeric>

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
    Expansion(const Communicator &communicator, const std::string &mpi, TrafficPhase &phase)
        : members_(communicator.members), size_(count_of(members_)), by_node_(mpi == "mpich"),
          open_mpi_(mpi == "openmpi"), phase_(phase) {
        while (power_ * 2 <= size_)
            power_ *= 2;
    }

    double add(const CollectiveUse &use) {
        const std::string family = family_of(use.name);
        const bool follows_hardware = by_node_ && family == use.name;
        for (const auto &size : with_roots_averaged(use.sizes)) {
            calls_ = size.calls;
            root_ = size.root;
            if (calls_ > 0)
                add(family, size.bytes / calls_, follows_hardware);
        }
        for (const auto &[offset, total] : by_offset_)
            for (int i = 0; i < size_; i++)
                phase_.pairs.flows.push_back({members_[i], members_[(i + offset) % size_],
                                              total.bytes / size_, total.messages / size_});
        for (const auto &[shape, total] : groups_)
            phase_.groups.push_back({.shape = shape,
                                     .members = members_,
                                     .bytes = total.bytes,
                                     .messages = total.messages});
        return bytes_;
    }

private:
    static constexpr int every_root = -1;

    // A tree for each of many roots would take memory for all pairs. Those calls are taken to be
    // shared evenly among all roots, which leaves each member a few peers at fixed offsets.
    std::vector<SizeClass> with_roots_averaged(const std::vector<SizeClass> &sizes) const {
        constexpr double most_tree_edges = 1 << 13;
        if (sizes.size() <= 32 || static_cast<double>(sizes.size()) * size_ <= most_tree_edges)
            return sizes;
        const double all_bytes =
            std::accumulate(sizes.begin(), sizes.end(), 0.0,
                            [](double sum, const SizeClass &size) { return sum + size.bytes; });
        std::vector<SizeClass> result;
        std::map<int, SizeClass> by_magnitude;
        for (const auto &size : sizes) {
            if (size.bytes > all_bytes / 16) {
                result.push_back(size);
            } else if (size.calls > 0) {
                SizeClass &sum = by_magnitude[std::ilogb(1 + size.bytes / size.calls)];
                sum = {.root = every_root,
                       .calls = sum.calls + size.calls,
                       .bytes = sum.bytes + size.bytes};
            }
        }
        for (const auto &[magnitude, sum] : by_magnitude)
            result.push_back(sum);
        return result;
    }

    // Of an Allreduce that is not cut into pieces.
    bool is_sent_whole(double bytes) const {
        if (!open_mpi_)
            return bytes <= 2 * kibibyte;
        return bytes < (size_ >= 64 && size_ < 256 ? 256 : size_ < 16 ? 8 : 4) * kibibyte;
    }

    void add(const std::string &family, double bytes, bool spanning) {
        const bool small = bytes <= 2 * kibibyte;
        if ((family == "bcast" || family == "reduce") && spanning)
            group(Shape::spanning, bytes, 1);
        else if (family == "bcast" && open_mpi_ && size_ >= 32)
            tree_of_radix_4(bytes);
        else if (family == "bcast" && open_mpi_ && !small)
            wide_tree(bytes);
        else if (family == "bcast" || family == "reduce")
            binomial(family == "bcast", [&](int) { return bytes; });
        else if (family == "gather" || family == "scatter")
            binomial(family == "scatter", [&](int below) { return bytes * below / size_; });
        else if ((family == "barrier" || (family == "allreduce" && small)) && spanning)
            group(Shape::spanning, 2 * bytes, 2);
        else if (family == "allreduce" && !is_sent_whole(bytes))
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
        bytes_ += bytes * calls_;
        if (root_ == every_root) {
            Flow &total = by_offset_[((to - from) % size_ + size_) % size_];
            total.bytes += bytes * calls_;
            total.messages += messages * calls_;
            return;
        }
        phase_.pairs.flows.push_back({members_[(from + root_) % size_],
                                      members_[(to + root_) % size_], bytes * calls_,
                                      messages * calls_});
    }

    void group(Shape shape, double bytes, double messages) {
        bytes_ += bytes * calls_ * (size_ - 1) * (shape == Shape::all_pairs ? size_ : 1);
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
    // For large messages Open MPI's releases choose a chain at some sizes, so a third counts as
    // that.
    void wide_tree(double bytes) {
        const double in_chain = bytes >= 128 * kibibyte ? 1.0 / 3 : 0;
        for (int child = 1, step = 1; child < size_; child++) {
            step *= child == 2 * step ? 2 : 1;
            send(size_ < 16 ? 0 : child - step, child, (1 - in_chain) * bytes, 1 - in_chain);
            if (in_chain > 0)
                send(child - 1, child, in_chain * bytes, in_chain);
        }
    }

    void tree_of_radix_4(double bytes) {
        for (int child = 1; child < size_; child++) {
            const int span = 4 << (__builtin_ctz(child) & ~1);
            send(child - child % span, child, bytes);
        }
    }

    void ring(double bytes) {
        for (int i = 0; i < size_; i++)
            send(i, i + 1, bytes - bytes / size_, size_ - 1);
    }

    void allgather(double bytes, bool uneven) {
        const double block = bytes / size_;
        const bool is_ring = open_mpi_ ? size_ >= 32 && block >= (uneven ? 4 : 1) * kibibyte
                                       : bytes >= (power_ == size_ ? 512 : 80) * kibibyte;
        if (is_ring)
            ring(bytes);
        else if (power_ == size_ && !(open_mpi_ && uneven))
            butterfly(0, [&](int step) { return block * step; });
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
    TrafficPhase &phase_;
    std::map<Shape, Flow> groups_;
    std::map<int, Flow> by_offset_; // from every root
    double bytes_ = 0;
    double calls_ = 0;
    int root_ = 0;
};

} // namespace

double add_collective_traffic(const Communicator &communicator, const CollectiveUse &use,
                              const std::string &mpi, TrafficPhase &phase) {
    return Expansion(communicator, mpi, phase).add(use);
}

} // namespace radixrank
