// --via launcher: the launcher puts each rank on its node, and `radixrank bind` pins it there. The
// library is preloaded only for what else is asked, such as a recording.
#pragma once

#include "tool/launch/verified_run.hpp"
#include "tool/place/survey.hpp"

#include <set>

namespace radixrank {

class LauncherPlacer {
public:
    // Its files go in `folder`, which ends in a slash and which all nodes must see.
    explicit LauncherPlacer(std::string folder) : folder_(std::move(folder)) {}

    // The launch that has the order of the settings. It writes their report, and says each warning
    // once. Its files hold until the next call.
    Launch placed(const LaunchSetup &setup);

    // For `run`: an order of none changes nothing, and ON_ERROR decides about any failure.
    Launch placed_or_as_launched(const LaunchSetup &setup);

    // As run_verified.
    RunResult run_verified(LaunchSetup setup, const std::string &order, const std::string &log);

private:
    const Survey &survey_for(const LaunchSetup &setup, const Settings &settings);
    void warn(const std::string &warning);

    std::string folder_;
    std::map<std::string, Survey> surveys_; // by the selection of cores
    std::set<std::string> tried_; // the reports of placements that a trial launch has confirmed
    std::set<std::string> warnings_;
};

} // namespace radixrank
