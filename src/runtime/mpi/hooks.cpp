#include "runtime/mpi/hooks.hpp"

#include <map>
#include <string>

namespace radixrank {
namespace {

// Never destroyed: a program may call MPI while it exits.
std::map<std::string, void *, std::less<>> &hooks() {
    static auto *const table = new std::map<std::string, void *, std::less<>>;
    return *table;
}

} // namespace

void *add_hook(const char *name, void *hook) {
    void *next = find_hook(name);
    if (!next)
        next = rr_mpi_function(("P" + std::string(name)).c_str());
    if (next)
        hooks()[name] = hook;
    return next;
}

void *find_hook(const char *name) {
    const auto entry = hooks().find(name);
    return entry == hooks().end() ? nullptr : entry->second;
}

} // namespace radixrank
