#include "core/topology/openmp.hpp"

#include "core/base/text.hpp"
#include "core/base/variables.hpp"

#include <cstring>

#include <dlfcn.h>
#include <link.h>

namespace radixrank {
namespace {

// Python's modules load theirs privately, and under names such as libgomp-a34b3233.so.1.
void *openmp_symbol(const char *name) {
    if (dlsym(RTLD_DEFAULT, "omp_get_max_threads"))
        return dlsym(RTLD_DEFAULT, name);
    const char *path = nullptr;
    dl_iterate_phdr(
        [](dl_phdr_info *object, std::size_t, void *found) {
            for (const char *library : {"/libgomp", "/libomp.", "/libomp-", "/libiomp"})
                if (std::strstr(object->dlpi_name, library))
                    *static_cast<const char **>(found) = object->dlpi_name;
            return 0;
        },
        static_cast<void *>(&path));
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (!library)
        return nullptr;
    void *symbol = dlsym(library, name);
    dlclose(library);
    return symbol;
}

template <class Function>
Function *openmp_function(const char *name) {
    return reinterpret_cast<Function *>(openmp_symbol(name));
}

} // namespace

bool variables_bind_threads() {
    const std::string policy = lower(trim(variable_text("OMP_PROC_BIND")));
    if (!policy.empty())
        return policy != "false";
    const std::string intel = lower(variable_text("KMP_AFFINITY"));
    return !variable_text("OMP_PLACES").empty() || !variable_text("GOMP_CPU_AFFINITY").empty() ||
           (!intel.empty() && intel.find("none") == std::string::npos &&
            intel.find("disabled") == std::string::npos);
}

CpuSet openmp_places(AskRuntime ask) {
    if (!variables_bind_threads() ||
        (ask != AskRuntime::always && openmp_symbol("__kmpc_fork_call")))
        return {};
    const auto count_places = openmp_function<int()>("omp_get_num_places");
    const auto size_of_place = openmp_function<int(int)>("omp_get_place_num_procs");
    const auto read_place = openmp_function<void(int, int *)>("omp_get_place_proc_ids");
    CpuSet places;
    for (int place = 0; count_places && size_of_place && read_place && place < count_places();
         place++) {
        std::vector<int> ids(size_of_place(place));
        read_place(place, ids.data());
        places |= CpuSet(ids);
    }
    return places;
}

int openmp_threads_decided() {
    const auto most_threads = openmp_function<int()>("omp_get_max_threads");
    return most_threads && !openmp_symbol("__kmpc_fork_call") ? most_threads() : 1;
}

std::vector<CpuSet> openmp_thread_masks() {
    using Body = void(void *);
    // Every runtime has GCC's entry point.
    const auto run_region =
        openmp_function<void(Body *, void *, unsigned, unsigned)>("GOMP_parallel");
    const auto most_threads = openmp_function<int()>("omp_get_max_threads");
    struct Team {
        int (*own_number)();
        std::vector<CpuSet> masks;
    } team{.own_number = openmp_function<int()>("omp_get_thread_num"), .masks = {}};
    if (!run_region || !most_threads || !team.own_number)
        return {};
    team.masks.resize(most_threads());
    run_region(
        [](void *data) {
            Team &shared = *static_cast<Team *>(data);
            try {
                shared.masks.at(shared.own_number()) = CpuSet::of_this_thread();
            } catch (const std::exception &) {
                return; // nothing may be thrown through the runtime; this thread goes uncounted
            }
        },
        &team, 0, 0);
    team.masks.erase(std::remove(team.masks.begin(), team.masks.end(), CpuSet()), team.masks.end());
    return team.masks;
}

} // namespace radixrank
