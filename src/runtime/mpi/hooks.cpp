#include "runtime/mpi/hooks.hpp"

#include <map>
#include <string>

namespace radixrank {
namespace {

// Never destroyed: a program may call MPI while it exits.
std::map<std::string, void *, std::less<>> *hooks = nullptr;

} // namespace

void *add_hook(const char *name, void *hook) {
    if (!hooks)
        hooks = new std::map<std::string, void *, std::less<>>;
    // Open MPI 4 has the persistent collectives as MPIX_Bcast_init and so on.
    for (const std::string &spelling : {std::string(name), std::string(name).insert(3, "X")}) {
        void *next = find_hook(spelling.c_str());
        if (!next)
            next = rr_mpi_function(("P" + spelling).c_str());
        if (next) {
            (*hooks)[spelling] = hook;
            return next;
        }
    }
    return nullptr;
}

void *find_hook(const char *name) {
    if (!hooks)
        return nullptr;
    const auto entry = hooks->find(name);
    return entry == hooks->end() ? nullptr : entry->second;
}

void remove_all_hooks() { delete std::exchange(hooks, nullptr); }

} // namespace radixrank
