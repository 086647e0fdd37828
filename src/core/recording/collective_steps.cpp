// Most are described by Thakur, Rabenseifner and Gropp (2005).
#include "core/recording/collective_steps.hpp"

#include "core/base/text.hpp"

#include <stdexcept>

namespace radixrank {
namespace {

int highest_bit(int number) { return 1 << (31 - __builtin_clz(number)); }
int lowest_bit(int number) { return number & -number; }

// Open MPI's: each row of the tree is dealt out in turn to the members of the row above.
int binary_parent(int child) {
    const int row_above = highest_bit(child + 1) / 2;
    return row_above - 1 + (child + 1) % row_above;
}

int radix_4_parent(int child) { return child - child % (4 << (__builtin_ctz(child) & ~1)); }

bool mentions(const CollectiveCalls &calls, std::string_view word) {
    return calls.collective.find(word) != std::string::npos;
}

} // namespace

CollectiveSteps::CollectiveSteps(const CollectiveRules &rules, int size,
                                 std::vector<NodeAwareCalls> *node_aware)
    : rules_(rules), size_(size), power_(highest_bit(size)), node_aware_(node_aware) {}

void CollectiveSteps::add(const CollectiveCalls &calls) {
    const NodeRule *rule =
        node_aware_ ? rules_.node_rule(calls.collective, size_, calls.bytes) : nullptr;
    if (!rule) {
        if (const auto steps = rules_.steps(calls.collective, size_, calls.bytes); !steps.empty())
            add(calls, steps);
        return;
    }
    node_aware_->push_back({.calls = calls, .rule = rule});
    if (rule->is_via_first && calls.root != 0) {
        node_aware_->back().calls.root = 0;
        calls_ = calls;
        send(calls.root > 0 ? size_ - calls.root : size_ / 2, 0, calls.bytes);
    }
}

// A step is an algorithm, "gather.star" for one as another collective runs it, or a collective.
void CollectiveSteps::add(CollectiveCalls calls, std::string_view steps) {
    const std::string own = calls.collective;
    for (const std::string_view step : split(steps, "+")) {
        const auto parts = split(step, ".");
        const bool is_collective = !rules_.steps(step, size_, calls.bytes).empty();
        calls.collective = is_collective || parts.size() > 1 ? parts.front() : own;
        if (is_collective) {
            add(calls);
        } else {
            calls_ = calls;
            add_step(parts.back());
        }
    }
}

std::vector<Flow> CollectiveSteps::flows() && {
    for (const auto &[offset, total] : by_offset_)
        for (int i = 0; i < size_; i++)
            flows_.push_back(
                {i, (i + offset) % size_, total.bytes / size_, total.messages / size_});
    return std::move(flows_);
}

// The members are counted from the root.
void CollectiveSteps::send(int from, int to, double bytes, double messages) {
    if (calls_.root == CollectiveCalls::every_root) {
        Flow &total = by_offset_[((to - from) % size_ + size_) % size_];
        total.bytes += bytes * calls_.count;
        total.messages += messages * calls_.count;
    } else {
        flows_.push_back({(from + calls_.root) % size_, (to + calls_.root) % size_,
                          bytes * calls_.count, messages * calls_.count});
    }
}

// In a gather or a scatter, an edge carries the blocks of all members below it.
template <class Parent>
void CollectiveSteps::tree(Parent parent_of) {
    const bool goes_up = mentions(calls_, "reduce") || mentions(calls_, "gather");
    const bool is_cut = mentions(calls_, "scatter") || mentions(calls_, "gather");
    std::vector<int> below(size_, 1);
    for (int child = size_ - 1; child > 0; child--) {
        const int parent = parent_of(child);
        below[parent] += below[child];
        send(goes_up ? child : parent, goes_up ? parent : child,
             is_cut ? calls_.bytes * below[child] / size_ : calls_.bytes);
    }
}

// Of the power of two of members that take part in a butterfly.
int CollectiveSteps::partaker(int number) const {
    const int extra = size_ - power_;
    return number < extra ? 2 * number + stand_in_ : number + extra;
}

// Partners are 1, 2, 4, ... apart. Members beyond a power of two first hand over to a neighbour.
template <class Bytes>
void CollectiveSteps::butterfly(double handed_in, double handed_back, Bytes bytes) {
    for (int i = 0; i < size_ - power_; i++) {
        send(partaker(i) ^ 1, partaker(i), handed_in);
        send(partaker(i), partaker(i) ^ 1, handed_back);
    }
    for (int distance = 1; distance < power_; distance *= 2)
        for (int i = 0; i < power_; i++)
            send(partaker(i), partaker(i ^ distance), bytes(distance));
}

// Each member sends to those 1, 2, 4, ... places on.
template <class Bytes>
void CollectiveSteps::shifts(int direction, Bytes bytes) {
    for (int distance = 1; distance < size_; distance *= 2)
        for (int i = 0; i < size_; i++)
            send(i, i + size_ + direction * distance, bytes(distance));
}

// Rabenseifner's: the buffer is reduced in pieces, which then go to all or to the root. If split,
// the neighbour that hands over first reduces half of it. The pairs are the same for every root.
void CollectiveSteps::pieces(bool is_split) {
    const double bytes = calls_.bytes;
    const bool is_to_all = mentions(calls_, "allreduce");
    const int root = std::exchange(calls_.root, 0);
    const auto piece = [&](int distance) { return bytes / 2 / distance; };
    stand_in_ = is_to_all && !is_split ? 1 : 0;
    butterfly(bytes, (is_to_all ? bytes : 0) + (is_split ? bytes / 2 : 0), piece);
    const int target = std::clamp(root - (size_ - power_), std::max(root, 0) / 2, power_ - 1);
    for (int distance = 1; distance < power_; distance *= 2)
        for (int i = is_to_all ? 0 : distance; i < (is_to_all ? power_ : 2 * distance); i++)
            send(partaker(i ^ target), partaker(i ^ target ^ distance), piece(distance));
}

// Halving between near partners first leaves each block with the member whose number is that of its
// owner read backwards in binary.
void CollectiveSteps::mirror() {
    for (int i = 0; i < power_; i++) {
        int owner = 0;
        for (int bit = 1; bit < power_; bit *= 2)
            owner = 2 * owner + ((i & bit) != 0 ? 1 : 0);
        if (owner != i)
            send(partaker(i), partaker(owner), calls_.bytes / power_);
    }
}

void CollectiveSteps::add_step(std::string_view step) {
    const double bytes = calls_.bytes;
    const double block = bytes / size_;
    const auto whole = [&](int) { return bytes; };
    const auto growing = [&](int distance) { return bytes * distance / power_; };
    stand_in_ = 1;
    if (step == "star") {
        tree([](int) { return 0; });
    } else if (step == "chain") {
        tree([](int child) { return child - 1; });
    } else if (step == "binary") {
        tree(binary_parent);
    } else if (step == "binomial") {
        tree([](int child) { return child - lowest_bit(child); });
    } else if (step == "wide") {
        tree([](int child) { return child - highest_bit(child); });
    } else if (step == "radix4") {
        tree(radix_4_parent);
    } else if (step == "ring") {
        for (int i = 0; i < size_; i++)
            send(i, i + 1, bytes - block, size_ - 1);
    } else if (step == "exchange") {
        butterfly(bytes, bytes, whole);
    } else if (step == "partial_exchange") {
        for (int distance = 1; distance < size_; distance *= 2)
            for (int i = 0; i < size_; i++)
                if ((i ^ distance) < size_)
                    send(i, i ^ distance, bytes);
    } else if (step == "halving" || (step == "doubling" && size_ == power_)) {
        butterfly(bytes, block, growing);
    } else if (step == "butterfly") {
        butterfly(bytes, block, [&](int distance) { return bytes / 2 / distance; });
        if (size_ != power_ || !mentions(calls_, "_block"))
            mirror();
    } else if (step == "pieces" || step == "split_pieces") {
        pieces(step == "split_pieces");
    } else if (step == "dissemination") {
        shifts(1, whole);
    } else if (step == "shifts" || step == "doubling") {
        shifts(-1, [&](int distance) { return block * std::min(distance, size_ - distance); });
    } else if (step == "bruck") { // the blocks whose offsets have that bit
        shifts(1, [&](int bit) {
            const int full_periods = size_ / (2 * bit);
            return block * (full_periods * bit + std::max(size_ % (2 * bit) - bit, 0));
        });
    } else if (step == "pairs") {
        all_pairs_.bytes += block * calls_.count;
        all_pairs_.messages += calls_.count;
    } else {
        throw std::logic_error("A rule names the unknown step " + std::string(step));
    }
}

} // namespace radixrank
