// A job that runs again and again under LEARN, without MPI.
#pragma once

#include "core/base/folder.hpp"
#include "core/learn/learner.hpp"
#include "core/learn/room.hpp"

#include "unit/helpers.hpp"

namespace radixrank {

// On two nodes, each rank sends much to the rank that is `stride` on in its group of 2 * stride. So
// a stride of half the ranks gains from a map, and one of 1 is best as launched.
struct LearningJob {
    explicit LearningJob(std::string in) : folder(std::move(in)) {}

    Placement launch() const {
        return {layout_of("2," + std::to_string(ranks / 2)), Map::identity(ranks)};
    }

    Learner start() const {
        const Placement placement = launch();
        return {
            folder,
            {.identity = {.program = "app", .script = script, .command = command, .folder = "/w"},
             .limit = {.move = move},
             .for_ranks = {.target = {.launch = placement},
                           .options = {.costs = LevelCosts::usual(placement.layout.levels()),
                                       .apart = apart}},
             .nodes = nodes,
             .can_spread = can_spread}};
    }

    void end(Learner &learner, Treatment treatment) const {
        Recording recording;
        recording.traffic.ranks = recording.collective_traffic.ranks = recording.gpu_traffic.ranks =
            ranks;
        recording.usage.computing_seconds = recording.usage.peak_memory =
            recording.usage.file_bytes = std::vector<double>(ranks, 1);
        const int step = renumbers(treatment) && stride_under_map > 0 ? stride_under_map
                         : stride > 0                                 ? stride
                                                                      : ranks / 2;
        for (int rank = 0; rank < ranks; rank++)
            recording.traffic.flows.push_back({rank, rank ^ step, work * 1e11, work * 1e5});
        const double seconds = 100 * work * (renumbers(treatment) ? map_factor : 1) *
                               (pins(treatment) ? pin_factor : 1);
        learner.learn_from(recording, {.launch = launch(),
                                       .order = "",
                                       .identity = {.program = "app"},
                                       .mpi = "mpich",
                                       .seconds = killed_after > 0 ? killed_after : seconds,
                                       .mpi_seconds = 0.9 * seconds,
                                       .is_partial = killed_after > 0,
                                       .ties = ties,
                                       .least_mpi_seconds = 0.9 * seconds});
        learner.note_exit(killed_after == 0);
    }

    // A letter for each run: - as launched, m with a map, p pinned, and b both.
    std::string run(int times = 1) const {
        std::string letters;
        for (int time = 0; time < times; time++) {
            Learner learner = start();
            const Treatment treatment = learner.choose().treatment;
            end(learner, treatment);
            letters += "-mpb"[renumbers(treatment) + 2 * pins(treatment)];
        }
        return letters;
    }

    // Of the entry that ran last.
    Outlook outlook() const {
        const Entry entry = own_entries_in(folder).front();
        KnownProgram program = KnownProgram::with(entry);
        return program.outlook_for(*program.job(entry.name()));
    }

    std::string folder;
    std::string script = {}; // a module, which makes another program
    Words command = {"app"};
    int ranks = 8;
    int nodes = 2; // real ones
    int stride = 0;
    int stride_under_map = 0;
    double work = 1;
    double map_factor = 0.8;
    double pin_factor = 0.9;
    double killed_after = 0; // seconds
    bool can_spread = false;
    Move move = Move::safe;
    Words ties = {};
    Ints apart = {};
};

} // namespace radixrank
