#include "runtime/record/ties.hpp"

#include "core/base/text.hpp"
#include "runtime/communicators/interleaved_groups.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/record/file_watch.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/run_notes.hpp"

#include <atomic>
#include <cstring>

#include <sys/resource.h>

namespace radixrank {
namespace {

std::atomic<bool> is_tie_claimed;
std::atomic<const char *> first_tie;
std::array<char, 300> path_of_tie;

constexpr const char *made_intercommunicator =
    "made an intercommunicator, which may hang in MPICH 5 under another order";

bool watches_files = false;
long faults_of_children_at_start = 0;

// MPI-IO may ask who shares a node, for its own ends.
thread_local bool is_opening_file = false;

// It grows with every child that has been waited for.
long faults_of_children() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_minflt;
}

constexpr auto open_file = [](auto next, MPI_Comm comm, const char *name, auto... more) {
    is_opening_file = true;
    const int status = next(comm, name, more...);
    is_opening_file = false;
    if (status == MPI_SUCCESS && watches_files)
        contained([&] {
            if (!spans_job(comm))
                note_tie("used MPI-IO without all other ranks, on", name);
        });
    return status;
};

} // namespace

#define RR_TIES(hook, name, what)                                                                  \
    hook(name, [](auto next, auto... arguments) {                                                  \
        if (!is_opening_file)                                                                      \
            note_tie(what);                                                                        \
        return next(arguments...);                                                                 \
    })

void hook_ties() {
    RR_HOOK(File_open, open_file);
    RR_TIES(RR_HOOK, Comm_split_type, "asked who shares its node, with MPI_Comm_split_type");
    RR_TIES(RR_HOOK_BOTH, Win_allocate_shared, "shares memory, with MPI_Win_allocate_shared");
    if (may_hang_between_interleaved_groups()) {
        RR_TIES(RR_HOOK, Intercomm_create, made_intercommunicator);
        RR_TIES(RR_HOOK, Intercomm_create_from_groups, made_intercommunicator);
    }
}

void start_watching_ties(bool is_rank_0) noexcept {
    if (rr_mpi_function("shmem_init"))
        note_tie("has OpenSHMEM, which keeps the launcher's ranks");
    faults_of_children_at_start = faults_of_children();
    watches_files = !is_rank_0;
    if (watches_files)
        start_file_watch();
}

void note_tie(const char *what, const char *path) noexcept {
    if (is_tie_claimed.exchange(true))
        return;
    if (path)
        std::strncpy(path_of_tie.data(), path, path_of_tie.size() - 1);
    first_tie = what;
    leave_note(Note::tie, {what, path ? " '" : "", path_of_tie.data(), path ? "'" : ""});
}

void look_for_children() noexcept {
    if (watches_files && faults_of_children() != faults_of_children_at_start)
        note_tie("ran another program, whose files are not seen");
}

std::string own_tie(int rank) {
    look_for_children();
    const char *what = first_tie;
    if (!what)
        return "";
    return "rank " + std::to_string(rank) + " " + what +
           (path_of_tie.front() ? " " + quote(path_of_tie.data()) : "");
}

} // namespace radixrank
