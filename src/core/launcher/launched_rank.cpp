#include "core/launcher/launched_rank.hpp"

#include "core/base/file.hpp"

#include <climits>

namespace radixrank {

namespace {

std::string value_of_first(const Variables &variables, std::string_view names) {
    const auto words = words_of(names);
    return first_value(variables, {words.begin(), words.end()});
}

std::optional<int> number_in(const Variables &variables, std::string_view names) {
    return parse_unsigned(trim(value_of_first(variables, names)), INT_MAX);
}

std::string process_file(int process, const char *name) {
    return read_system_file("/proc/" + std::to_string(process) + "/" + name);
}

// 0 if the system does not say.
int parent_of(int process) {
    const std::string status = process_file(process, "stat"); // PID (NAME) STATE PARENT
    const auto fields = words_of(std::string_view(status).substr(status.rfind(')') + 1));
    return fields.size() > 1 ? static_cast<int>(parse_unsigned(fields[1], INT_MAX).value_or(0)) : 0;
}

// This process and then its ancestors, up to the first that lacks the launcher's local rank.
std::vector<int> lineage_up_to(const Launcher &launcher, const Variables &variables) {
    const std::string entry = std::string(1, '\0') + launcher.local_rank + "=" +
                              value_of(variables, launcher.local_rank) + '\0';
    std::vector<int> lineage = {getpid(), getppid()};
    while (lineage.back() > 1 &&
           ('\0' + process_file(lineage.back(), "environ")).find(entry) != std::string::npos)
        lineage.push_back(parent_of(lineage.back()));
    return lineage;
}

// A process may have the variables of several. One that imitates another sets only some of them, as
// srun does for Cray's MPI. One that runs under another is the nearer ancestor.
const Launcher *launcher_of(const Variables &variables) {
    std::vector<const Launcher *> candidates;
    for (const Launcher &launcher : launchers())
        if (number_in(variables, launcher.local_rank) &&
            (launcher.signs_of_launch.empty() ||
             !value_of_first(variables, launcher.signs_of_launch).empty()))
            candidates.push_back(&launcher);
    const auto doubt = [&](const Launcher *launcher) {
        const bool is_imitated =
            !launcher->local_ranks.empty() && !number_in(variables, launcher->local_ranks);
        return std::pair(is_imitated, lineage_up_to(*launcher, variables).size());
    };
    const auto best = std::min_element(candidates.begin(), candidates.end(),
                                       [&](auto *a, auto *b) { return doubt(a) < doubt(b); });
    return best == candidates.end() ? nullptr : *best;
}

} // namespace

std::optional<LaunchedRank> LaunchedRank::of(const Variables &variables) {
    const Launcher *launcher = launcher_of(variables);
    if (!launcher)
        return std::nullopt;
    return LaunchedRank{.launcher = launcher,
                        .rank = number_in(variables, launcher->rank),
                        .ranks = number_in(variables, launcher->ranks).value_or(0),
                        .node_name = value_of_first(variables, launcher->node_name),
                        .local_rank = number_in(variables, launcher->local_rank).value_or(0),
                        .local_ranks =
                            launcher->count_local_ranks
                                ? launcher->count_local_ranks(variables)
                                : number_in(variables, launcher->local_ranks).value_or(0),
                        .is_bound = !value_of_first(variables, launcher->signs_of_binding).empty()};
}

bool is_rank_of_a_job(const Variables &variables) {
    return LaunchedRank::of(variables) ||
           !first_value(variables, {"PMI_RANK", "PMIX_RANK"}).empty();
}

RankAncestors RankAncestors::of_this_process() {
    const Variables variables = current_environment();
    const Launcher *launcher = launcher_of(variables);
    if (!launcher)
        return {.outermost = getpid(), .launcher = 0};
    const std::vector<int> lineage = lineage_up_to(*launcher, variables);
    return {.outermost = lineage[lineage.size() - 2], .launcher = lineage.back()};
}

Words RankAncestors::launcher_options() const {
    const auto words_of_process = [](int process) {
        const std::string line = process_file(process, "cmdline");
        const auto words = split(line, std::string_view("\0", 1));
        return Words(words.begin(), words.end());
    };
    const Words ends = {"--", words_of_process(outermost).front()};
    Words options;
    for (const int process : {launcher, parent_of(launcher)}) {
        const Words words = words_of_process(process);
        options.insert(options.end(), words.begin(),
                       std::find_first_of(words.begin(), words.end(), ends.begin(), ends.end()));
    }
    return options;
}

} // namespace radixrank
