// The calls that make communicators.
#pragma once

#include "core/config/features.hpp"
#include "runtime/mpi/hooks.hpp"

#include <map>
#include <mutex>
#include <tuple>

namespace radixrank {

// Hooks them for working reorder = true, for hardware splits and for the user's rules.
void hook_creation(const Features &features, const std::vector<Rule> &rules);

// Numbers the communicators of each call and size, from 1.
class Sequences {
public:
    int next(const std::string &call, int size) {
        const std::scoped_lock lock(mutex_);
        return ++counts_[{call, size}];
    }

private:
    std::mutex mutex_;
    std::map<std::pair<std::string, int>, int> counts_;
};

template <class After, class Next, class... Arguments>
int create_and_then(After after, const char *call, Next next, Arguments... a) {
    const int status = next(a...);
    MPI_Comm *made = last_of(a...);
    return status != MPI_SUCCESS || *made == MPI_COMM_NULL
               ? status
               : status_of([&] { return after(call, made); });
}

// Has `after` called with the call's name and the new communicator, which it may replace.
template <int (*after)(const char *call, MPI_Comm *made)>
void after_creation() {
#define RR_CREATES(name, call)                                                                     \
    RR_HOOK(name, [](auto... all) { return create_and_then(after, call, all...); })
    RR_CREATES(Comm_dup, "dup");
    RR_CREATES(Comm_dup_with_info, "dup");
    RR_CREATES(Comm_split, "split");
    RR_CREATES(Comm_split_type, "split_type");
    RR_CREATES(Comm_create, "create");
    RR_CREATES(Comm_create_group, "create_group");
    RR_CREATES(Cart_create, "cart_create");
    RR_CREATES(Cart_sub, "cart_sub");
    RR_CREATES(Graph_create, "graph_create");
    RR_CREATES(Dist_graph_create, "dist_graph_create");
    RR_CREATES(Dist_graph_create_adjacent, "dist_graph_create_adjacent");
#undef RR_CREATES
}

} // namespace radixrank
