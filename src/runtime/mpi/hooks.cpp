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
    void *next = find_hook(name);
    if (!next)
        next = rr_mpi_function(("P" + std::string(name)).c_str());
    if (next)
        (*hooks)[name] = hook;
    return next;
}

void *find_hook(const char *name) {
    if (!hooks)
        return nullptr;
    const auto entry = hooks->find(name);
    return entry == hooks->end() ? nullptr : entry->second;
}

void remove_all_hooks() { delete std::exchange(hooks, nullptr); }

} // namespace radixrank
