#include "core/learn/room.hpp"

#include "core/base/folder.hpp"
#include "core/learn/known_program.hpp"
#include "core/recording/recording_folder.hpp"

namespace radixrank {
namespace {

bool is_running(const KnownProgram &program, const std::optional<std::string> &entry = {}) {
    return std::any_of(program.runs().begin(), program.runs().end(), [&](const PastRun *run) {
        return run->ending.is_going && (!entry || run->entry == *entry);
    });
}

// True if it is then gone.
bool remove_unless_needed(const Entry &entry, bool keeps_proof) {
    try {
        if (!Entry(entry).description())
            return entry.remove();
        KnownProgram program = KnownProgram::with(entry);
        if (is_running(program, entry.name()) ||
            (keeps_proof && program.outlook_for(*program.job(entry.name())).has_proof))
            return false;
        if (program.history().path() == entry.path())
            program.history().remove();
        return entry.remove();
    } catch (const Error &) {
        return false; // another time
    }
}

// Those of programs that have no entry, or none any more.
void remove_idle_histories(const std::string &folder, int most) {
    Words paths;
    for (const History &history : History::all_in(folder))
        if (is_own_folder(history.path()))
            paths.push_back(history.path());
    sort_newest_first(paths);
    for (int place = most; place < count_of(paths); place++) {
        try {
            KnownProgram program((History(paths[place])));
            const Runs &runs = program.runs();
            if (!is_running(program) &&
                std::all_of(runs.begin(), runs.end(), [](auto *run) { return run->entry.empty(); }))
                program.history().remove();
        } catch (const Error &) {
            continue; // another time
        }
    }
}

} // namespace

std::vector<Entry> own_entries_in(const std::string &folder) {
    Words paths;
    for (const Entry &entry : Entry::all_in(folder))
        if (is_own_folder(entry.path()))
            paths.push_back(entry.path());
    sort_newest_first(paths);
    return {paths.begin(), paths.end()};
}

void limit_entries(const std::string &folder, int most_entries, double most_bytes) {
    double bytes = 0;
    int count = 0;
    for (const Entry &entry : own_entries_in(folder)) {
        if (count >= most_entries && remove_unless_needed(entry, count < 2 * most_entries))
            continue;
        bytes += entry.bytes();
        if (count++ > 0 && bytes > most_bytes)
            remove_recording(entry.path());
    }
    Ledger(folder).withdraw_lost_recordings();
    remove_idle_histories(folder, most_entries);
}

void making_room(const std::string &folder, const std::string &kept,
                 const std::function<void()> &write) {
    std::optional<std::vector<Entry>> left;
    for (;;) {
        try {
            return write();
        } catch (const DiskFull &) {
            if (!left) {
                left = own_entries_in(folder);
                for (const Entry &entry : *left)
                    tidy_recording_folder(entry.path());
                continue;
            }
            while (!left->empty() &&
                   (left->back().name() == kept || !remove_recording(left->back().path())))
                left->pop_back();
            if (left->empty())
                throw;
            left->pop_back();
            Ledger(folder).withdraw_lost_recordings();
        }
    }
}

} // namespace radixrank
