#include "core/learn/failure.hpp"

namespace radixrank {
namespace {

constexpr int controls_that_judge = 3;
constexpr int good_runs_that_excuse = 3;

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

// A run is judged by the last few as launched before it, since one may have been cancelled. If the
// first one after it ends no better, as with a wrong input or a shorter time limit, the change was
// not to blame. Nor was it for a rare mishap among runs that went well, such as a node that fails
// or a user who cancels.
std::string failure_among(const Runs &runs, bool (*change)(Treatment)) {
    const auto is_control = [](const PastRun *run) {
        return run->treatment == Treatment::launcher && !run->ending.is_going;
    };
    const PastRun flawless{.ending = {.has_finalized = true, .has_exited = true}};
    Runs before;
    int good_in_a_row = 0;
    for (auto place = runs.begin(); place != runs.end(); ++place) {
        const PastRun &run = **place;
        if (is_control(&run))
            before.push_back(&run);
        if (!run.got(change) || run.ending.is_going)
            continue;
        std::string how = before.empty() ? how_worse(run, flawless) : "";
        for (int back = 1; how.empty() && back <= std::min(count_of(before), controls_that_judge);
             back++)
            how = how_worse(run, **(before.end() - back));
        if (how.empty()) {
            good_in_a_row++;
            continue;
        }
        const auto after = std::find_if(place, runs.end(), is_control);
        if (after != runs.end() && (how_worse(run, **after).empty() ||
                                    std::exchange(good_in_a_row, 0) >= good_runs_that_excuse))
            continue;
        return "run " + std::to_string(run.number) +
               (change == pins ? ", which was pinned, " : ", which had the map, ") + how;
    }
    return "";
}

} // namespace radixrank
