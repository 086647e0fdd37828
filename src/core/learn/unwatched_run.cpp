#include "core/learn/unwatched_run.hpp"

#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "core/launcher/launchers.hpp"

namespace radixrank {

UnwatchedRun::UnwatchedRun(const JobIdentity &identity, int ranks, int nodes, bool has_order,
                           const std::string &reason) {
    const Variables variables = current_environment();
    step_.name = unique_name();
    step_.program = identity.name();
    step_.ranks = ranks;
    step_.nodes = nodes;
    step_.cores = cores_per_rank(variables) * ranks;
    step_.is_watched = false;
    step_.got = has_order ? Treatment::stated : Treatment::launcher;
    step_.why = reason;
    step_.set_ids(variables);
}

void UnwatchedRun::note_start(const std::string &part) {
    make_folder(part_ = part);
    Ledger(part_).store(step_);
    Ledger(part_).tidy();
}

void UnwatchedRun::note_exit() {
    step_.has_ended = true;
    step_.seconds = seconds_since(step_.name);
    Ledger(part_).store(step_);
}

} // namespace radixrank
