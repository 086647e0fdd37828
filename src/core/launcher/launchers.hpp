// The launchers and batch systems that we know. A field of several names has blanks between them.
// The shim, which cannot use core, knows the few variables that it needs itself.
#pragma once

#include "core/base/text.hpp"
#include "core/base/variables.hpp"

namespace radixrank {

// A way for a user to tell a launcher which CPUs a job may have.
struct CpuOption {
    // Cores are counted in hwloc's logical order. The others are the operating system's numbers.
    enum Notation { cores, cpus, excluded_cpus, masks };

    std::string_view options = {}; // without their dashes
    std::string_view variables = {};
    std::string_view before_list = {}; // in their value, in lower case
    Notation notation = cpus;
};

struct Launcher {
    std::string_view name = {};

    // How it is recognised.
    std::string_view commands = {};        // on a launch line; one that ends in * is a name's start
    const char *local_rank = "";           // in a rank that it has started
    std::string_view signs_of_launch = {}; // one is needed too, if other processes get `local_rank`

    // What it gives a rank.
    std::string_view rank = {}; // of these three, the first variable that is set counts
    std::string_view ranks = {};
    std::string_view node_name = {}; // as the launcher calls its host
    std::string_view local_ranks = {};
    int (*count_local_ranks)(const Variables &) = nullptr; // if no variable says; 0 if it cannot
    std::string_view signs_of_binding = {}; // without one, a narrow mask is the user's own
    std::string_view variable_starts = {};  // of all that it sets

    // What the user has told it.
    std::vector<CpuOption> cpu_options = {};
    std::string_view threads_as_cores = {}; // options and variables to count threads instead
    bool (*binds_gpus)(const Variables &) = nullptr; // so that each rank sees only its own
    // If no variable says that: a script whose status is 0 for yes, 1 for no, or else for a
    // failure.
    const char *gpu_binding_query = nullptr;

    // How it forwards variables to ranks on other nodes. The options are without their dashes.
    std::string_view assigning_options = {}; // they take NAME=VALUE
    std::string_view pair_options = {};      // or NAME VALUE
    std::string_view list_options = {};      // the only names that are forwarded
    std::string_view none_options = {};      // no name is; with "list" for "none" they take a list
    std::string_view export_variables = {};  // they hold what Slurm's --export does
};

// Those that are usually started under others come first.
const std::vector<Launcher> &launchers();
const Launcher &srun();

// What a batch system gives every process of a job, whichever launcher has started it.
struct Scheduler {
    std::string_view job_id = {};
    std::string_view step_id = {};
    std::string_view array_id = {}; // of the whole array
    std::string_view array_index = {};
    std::string_view host_list = {};
    std::string_view host_file = {};
    std::string_view cores_per_rank = {};
    std::string_view granted_gpus = {}; // by the node's numbers; the first that is set counts
    std::string_view variable_starts = {};
};

const std::vector<Scheduler> &schedulers();

// That field of all rows of a table.
template <class Row>
Words column_of(const std::vector<Row> &table, std::string_view Row::*field) {
    Words names;
    for (const Row &row : table)
        for (const auto name : words_of(row.*field))
            names.emplace_back(name);
    return names;
}

// Of the first that is set and not empty; else empty.
std::string first_value(const Variables &variables, const Words &names);

// As the batch system or OMP_NUM_THREADS says; else 1.
int cores_per_rank(const Variables &variables);

bool is_launcher_command(const std::string &file_name);

} // namespace radixrank
