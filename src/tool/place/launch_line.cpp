#include "tool/place/launch_line.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/launcher/launchers.hpp"
#include "tool/launch/line_options.hpp"
#include "tool/launch/process.hpp"

namespace radixrank {
namespace {

// Which mpiexec a line has shows only once it has run, so the last row is for all of them.
constexpr OptionSyntax option_syntaxes[] = {
    {.commands = "srun",
     .has_short_options = true,
     .counting = "n ntasks",
     .placing = "N nodes w nodelist F nodefile x exclude r relative m distribution ntasks-per-node "
                "tasks-per-node ntasks-per-socket ntasks-per-core cpu-bind cpu_bind hint",
     .placing_flags = "spread-job",
     .redirecting = "o output prolog epilog",
     .folders = "D chdir",
     .flags =
         "l label u unbuffered v verbose Q quiet O overcommit s oversubscribe K kill-on-bad-exit "
         "exact exclusive overlap pty",
     .naming = "J job-name p partition q qos A account C constraint e error i input mpi comment "
               "task-prolog task-epilog reservation export",
     .with_pairs = "",
     .with_files = "multi-prog"},
    {.commands = "flux",
     .has_short_options = true,
     .counting = "n ntasks tasks-per-node tasks-per-core",
     .placing = "taskmap",
     .placing_flags = "",
     .redirecting = "output",
     .folders = "cwd",
     .flags = "l label-io u unbuffered v verbose x exclusive",
     .naming = "o setopt S setattr q queue B bank job-name error input env requires",
     .with_pairs = "",
     .with_files = ""},
    {.commands = "",
     .has_short_options = false,
     .counting = "n np c",
     .placing = "H host hosts hostlist hostfile machinefile machine f default-hostfile rf rankfile "
                "ppn perhost grr npernode N npersocket map-by rank-by bind-to binding cpu-set "
                "cpu-list cpus-per-proc cpus-per-rank rankmap",
     .placing_flags = "rr pernode bynode byslot bycore nolocal bind-to-core bind-to-socket",
     .redirecting = "outfile outfile-pattern output output-filename",
     .folders = "wdir wd path",
     .flags = "l prepend-rank v verbose q quiet oversubscribe allow-run-as-root tag-output "
              "report-bindings use-hwthread-cpus",
     .naming = "x launcher launcher-exec bootstrap bootstrap-exec launch-agent rmk demux envlist "
               "genvlist errfile errfile-pattern cpu-bind membind preload-files",
     .with_pairs = "mca gmca omca prtemca pmixmca env genv",
     .with_files = "app configfile"}};

Error unreadable_line(const std::string &cause) {
    return {"--via launcher: " + cause,
            "Write the launcher and the program on the line, as in: -- mpiexec -n 16 ./app"};
}

} // namespace

LaunchLine::LaunchLine(const Words &words) {
    auto first =
        std::adjacent_find(words.begin(), words.end(), [](const auto &word, const auto &next) {
            return base_name(word) == "flux" ? next == "run" : is_launcher_command(base_name(word));
        });
    if (first == words.end())
        throw unreadable_line("the line names no launcher, and a script cannot be looked into.");
    syntax_ =
        std::find_if(std::begin(option_syntaxes), std::end(option_syntaxes) - 1,
                     [&](const OptionSyntax &row) { return row.commands == base_name(*first); });
    first += syntax_->commands == "flux" ? 2 : 1;
    start_.assign(words.begin(), first);
    for (auto end = first; end != words.end() || parts_.empty();
         first = end + (end != words.end())) {
        end = syntax_->has_short_options ? words.end() : std::find(first, words.end(), ":");
        parts_.push_back(part_of(first, end));
    }
    if (syntax_->commands == "srun" && contains(parts_.front().command, ":"))
        throw unreadable_line("it does not serve the heterogeneous steps of srun.");
}

bool LaunchLine::is(Kind kind, const std::string &name) const {
    return contains(words_of(syntax_->*kind), name);
}

bool LaunchLine::is_program(const std::string &word) const {
    return !find_program(word).empty() ||
           std::any_of(folders_.begin(), folders_.end(), [&](const std::string &folder) {
               return !find_program(folder + "/" + word).empty();
           });
}

// An option that is not in the table takes the next word, unless that is a program, or a path that
// may be one on other nodes.
LaunchLine::Option LaunchLine::option_at(Words::const_iterator first,
                                         Words::const_iterator end) const {
    const std::string &word = *first;
    const auto start = std::min(word.find_first_not_of('-'), word.size());
    const bool is_short = syntax_->has_short_options && start == 1;
    const std::string name = word.substr(start, is_short ? 1 : word.find('=') - start);
    if (is(&OptionSyntax::with_files, name))
        throw unreadable_line("the programs are in the file of " + quote(word) + ".");
    const std::string next = first + 1 == end ? "-" : first[1];
    const auto is_any = [&](std::initializer_list<Kind> kinds) {
        return std::any_of(kinds.begin(), kinds.end(), [&](Kind kind) { return is(kind, name); });
    };
    const bool may_be_program =
        is_program(next) ||
        ((starts_with(next, "/") || starts_with(next, ".")) && !path_exists(next));
    const bool takes_value =
        is_any({&OptionSyntax::counting, &OptionSyntax::placing, &OptionSyntax::redirecting,
                &OptionSyntax::folders, &OptionSyntax::naming}) ||
        !(is_any({&OptionSyntax::flags, &OptionSyntax::placing_flags}) || starts_with(next, "-") ||
          may_be_program);
    const bool has_value = start + name.size() < word.size();
    const int values = is(&OptionSyntax::with_pairs, name)
                           ? (has_value || next.find('=') != std::string::npos ? 1 : 2)
                           : takes_value && !has_value;
    return {.name = name, .words = {first, first + std::min<long>(1 + values, end - first)}};
}

LaunchLine::Part LaunchLine::part_of(Words::const_iterator first, Words::const_iterator end) {
    Part part;
    while (first != end && starts_with(*first, "-")) {
        const Option &option = part.options.emplace_back(option_at(first, end));
        first += count_of(option.words);
        if (is(&OptionSyntax::folders, option.name))
            folders_.push_back(option_value(option.words, 0));
    }
    if (first == end || !is_program(*first))
        throw unreadable_line(first == end ? "no program can be found on the line."
                                           : "there is no program " + quote(*first) + ".");
    const auto bind = std::adjacent_find(first, end, [](const auto &command, const auto &next) {
        return base_name(command) == "radixrank" && next == "bind";
    });
    if (const auto dashes = std::find(bind, end, "--"); dashes != end) {
        part.bind.assign(first, dashes);
        first = dashes + 1;
    }
    part.command.assign(first, end);
    return part;
}

bool LaunchLine::has(Kind kind) const {
    for (const Part &part : parts_)
        for (const Option &option : part.options)
            if (is(kind, option.name))
                return true;
    return false;
}

bool LaunchLine::has_bind() const {
    return std::none_of(parts_.begin(), parts_.end(),
                        [](const Part &part) { return part.bind.empty(); });
}

void LaunchLine::remove(Kind kind) {
    for (Part &part : parts_)
        part.options.erase(
            std::remove_if(part.options.begin(), part.options.end(),
                           [&](const Option &option) { return is(kind, option.name); }),
            part.options.end());
}

void LaunchLine::add_options(const Words &words) {
    start_.insert(start_.end(), words.begin(), words.end());
}

void LaunchLine::bind_with(const Words &options, const Words &more) {
    for (Part &part : parts_) {
        if (part.bind.empty()) {
            part.bind = {own_path(), "bind"};
            part.bind.insert(part.bind.end(), more.begin(), more.end());
        }
        part.bind.insert(part.bind.end(), options.begin(), options.end());
    }
}

void LaunchLine::set_for_ranks(const Words &assignments) { assignments_ = assignments; }

bool LaunchLine::runs(const std::string &command) const {
    for (const Part &part : parts_)
        for (const std::string &word : part.command)
            if (base_name(word) == command)
                return true;
    return false;
}

void LaunchLine::replace_programs(const Words &command) {
    for (Part &part : parts_)
        part.command = command;
}

Words LaunchLine::words() const {
    Words all = start_;
    const auto add = [&](const Words &more) { all.insert(all.end(), more.begin(), more.end()); };
    for (const Part &part : parts_) {
        if (&part != &parts_.front())
            add({":"});
        for (const Option &option : part.options)
            add(option.words);
        if (!assignments_.empty())
            add({"env"});
        add(assignments_);
        add(part.bind);
        if (!part.bind.empty())
            add({"--"});
        add(part.command);
    }
    return all;
}

} // namespace radixrank
