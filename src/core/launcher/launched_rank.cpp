#include "core/launcher/launched_rank.hpp"

#include "core/base/file.hpp"

#include <climits>

namespace radixrank {

std::optional<LaunchedRank> LaunchedRank::of(const Variables &variables) {
    const auto text = [&](std::string_view names) {
        const auto words = words_of(names);
        return first_value(variables, {words.begin(), words.end()});
    };
    const auto number = [&](std::string_view names) -> std::optional<int> {
        return parse_unsigned(trim(text(names)), INT_MAX);
    };
    const Words signs = column_of(launchers(), &Launcher::signs_of_binding);
    for (const Launcher &launcher : launchers())
        if (const auto local_rank = number(launcher.local_rank))
            return LaunchedRank{.launcher = &launcher,
                                .rank = number(launcher.rank),
                                .ranks = number(launcher.ranks).value_or(0),
                                .node_name = text(launcher.node_name),
                                .local_rank = *local_rank,
                                .local_ranks = launcher.count_local_ranks
                                                   ? launcher.count_local_ranks(variables)
                                                   : number(launcher.local_ranks).value_or(0),
                                .is_bound = !first_value(variables, signs).empty()};
    return std::nullopt;
}

bool is_rank_of_a_job(const Variables &variables) {
    return LaunchedRank::of(variables) ||
           !first_value(variables, {"PMI_RANK", "PMIX_RANK"}).empty();
}

RankAncestors RankAncestors::of_this_process() {
    const auto rank = LaunchedRank::of(current_environment());
    int outermost = getpid();
    if (!rank)
        return {.outermost = outermost, .launcher = 0};
    const std::string entry = std::string(1, '\0') + rank->launcher->local_rank + "=" +
                              variable_text(rank->launcher->local_rank) + '\0';
    int process = getppid();
    while (process > 1) {
        const std::string folder = "/proc/" + std::to_string(process);
        if (('\0' + read_system_file(folder + "/environ")).find(entry) == std::string::npos)
            break;
        outermost = process;
        const std::string status = read_system_file(folder + "/stat"); // PID (NAME) STATE PARENT
        const auto fields = words_of(std::string_view(status).substr(status.rfind(')') + 1));
        process = fields.size() > 1
                      ? static_cast<int>(parse_unsigned(fields[1], INT_MAX).value_or(0))
                      : 0;
    }
    return {.outermost = outermost, .launcher = process};
}

} // namespace radixrank
