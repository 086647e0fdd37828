#include "core/learn/failure.hpp"

namespace radixrank {
namespace {

// Time limits are kept to within seconds, and so are signs of life.
bool is_much_shorter(const Ending &ending, const Ending &usual) {
    return ending.lifetime < 0.8 * usual.lifetime - 1;
}

bool has_stalled(const PastRun &run, const PastRun &usual) {
    return run.is_recorded() && usual.is_recorded() &&
           run.work / run.seconds < usual.work / usual.seconds / 4;
}

// Empty unless `run` ended worse than `usual`.
std::string how_worse(const PastRun &run, const PastRun &usual) {
    const Ending &ending = run.ending;
    if (!ending.error.empty() && usual.ending.error.empty())
        return "failed: " + ending.error;
    if (!ending.has_finalized && usual.ending.has_finalized)
        return "crashed, hung or was killed";
    if (!ending.has_exited && usual.ending.has_exited && usual.ending.error.empty())
        return "crashed or was killed before it could exit";
    if (ending.has_finalized || ending.has_exited)
        return "";
    if (is_much_shorter(ending, usual.ending))
        return "was cut off much sooner than in the launcher's order";
    return has_stalled(run, usual) ? "hung or crawled" : "";
}

} // namespace

// A run is judged by the last one in the launcher's order before it. If the first one after it ends
// no better, as with a wrong input or a shorter time limit, the map was not to blame.
std::string failure_among(const std::vector<PastRun> &runs) {
    const auto is_control = [](const PastRun &run) {
        return run.map.empty() && !run.ending.is_going;
    };
    const PastRun flawless{.ending = {.has_finalized = true, .has_exited = true}};
    const PastRun *before = nullptr;
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        if (is_control(*run))
            before = &*run;
        if (run->map.empty() || run->ending.is_going)
            continue;
        const auto after = std::find_if(run, runs.end(), is_control);
        const std::string how = how_worse(*run, before ? *before : flawless);
        if (!how.empty() && (after == runs.end() || !how_worse(*run, *after).empty()))
            return "run " + std::to_string(run->number) + ", which had the map, " + how;
    }
    return "";
}

} // namespace radixrank
