#include "tool/bind/rank_variables.hpp"

#include <climits>

namespace radixrank {
namespace {

// "{0,64},{1,65}" for whole cores, or "{0},{64},{1},{65}".
std::string places_text(const SlotCores &cores, int places_per_core) {
    Words places;
    for (const Core &core : cores.cores) {
        if (places_per_core == 1)
            places.push_back(join(core.threads.ids(), ","));
        for (int thread = 0;
             places_per_core > 1 && thread < std::min(places_per_core, core.threads.size());
             thread++)
            places.push_back(std::to_string(core.threads.ids()[thread]));
    }
    return "{" + join(places, "},{") + "}";
}

// "cores" and the like are taken within the process's mask, so they stay right.
bool names_a_kind_of_place(const std::string &places) {
    return !places.empty() && std::isalpha(static_cast<unsigned char>(places.front())) != 0;
}

} // namespace

std::optional<int> threads_asked_for(const Variables &environment) {
    const std::string list = value_of(environment, "OMP_NUM_THREADS");
    const auto threads = parse_unsigned(split(list, ",").front(), INT_MAX);
    return threads > 0U ? std::optional(static_cast<int>(threads.value_or(1))) : std::nullopt;
}

void set_thread_variables(const SlotCores &cores, const ThreadRequest &request,
                          Variables &environment) {
    const auto asked = threads_asked_for(environment);
    const int needed_per_core = (asked.value_or(1) - 1) / count_of(cores.cores) + 1;
    const std::string places = places_text(cores, request.per_core.value_or(needed_per_core));
    if (!asked)
        environment["OMP_NUM_THREADS"] =
            std::to_string(std::count(places.begin(), places.end(), '{'));
    if (request.are_pinned && !names_a_kind_of_place(value_of(environment, "OMP_PLACES")))
        environment["OMP_PLACES"] = places;
    if (request.are_pinned && value_of(environment, "OMP_PROC_BIND").empty())
        environment["OMP_PROC_BIND"] = "spread";
    // LLVM's and Intel's runtimes put these before OMP_PLACES.
    environment.erase("GOMP_CPU_AFFINITY");
    for (const char *word : {"proclist", "norespect"})
        if (lower(value_of(environment, "KMP_AFFINITY")).find(word) != std::string::npos)
            environment.erase("KMP_AFFINITY");
    // MVAPICH binds in MPI_Init.
    environment["MV2_ENABLE_AFFINITY"] = environment["MVP_ENABLE_AFFINITY"] = "0";
}

} // namespace radixrank
