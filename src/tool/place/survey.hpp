// Where a launch line puts its ranks. The line itself is asked, with its programs replaced by one
// that only says where it is. So the launcher and the scheduler choose the hosts as they always do.
#pragma once

#include "core/plan/plan.hpp"
#include "tool/place/launch_line.hpp"

namespace radixrank {

struct Survey {
    // `log` is a file for the launch's output. Throws if that fails.
    static Survey of(LaunchLine line, const Variables &environment, const std::string &log,
                     double timeout);

    Job job = {};                  // as the library would find it
    Words node_names = {};         // by rank, as the launcher calls its host
    std::string launcher = {};     // its name in the table of launchers
    bool uses_pmi = false;         // and not PMIx, or none
    bool has_part_of_node = false; // of the scheduler's choice, which may differ in the next launch
    bool binds_gpus = false;       // ranks of one node see different ones
};

// `radixrank OPTION` is that program, and prints this line.
constexpr const char *survey_option = "--describe-rank";
std::string description_of_this_rank();

} // namespace radixrank
