#include "runtime/record/gathering.hpp"

#include "core/base/bytes.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/matrix/thinning.hpp"
#include "runtime/record/comm_stats.hpp"
#include "runtime/record/thread_counters.hpp"

#include <cmath>
#include <numeric>

namespace radixrank {
namespace {

// Of pairs of ranks in phases.csv. Beyond it, the traffic between ranks stays in one phase.
constexpr double most_listed_pairs = 4e6;

// Of all ranks' channels together.
constexpr std::size_t most_recorded_stretches = 1 << 18;

// On average for each rank. Rank 0 takes about 70 bytes for each pair that it gathers.
std::size_t most_pairs_of_a_rank(int ranks) { return std::max(2'000'000 / ranks, 32); }

std::size_t pairs_in(const Totals &own) {
    return own.transfers.flows.size() + own.blocks.flows.size() + own.from_devices.flows.size();
}

// A sample has no phases, whose flows must be parts of the others. With one seed, all ranks would
// seem to send to the same few.
void sample_flows(Totals &own, int rank, std::size_t most_pairs) {
    const std::size_t pairs = std::max(pairs_in(own), most_pairs);
    for (Traffic *traffic : {&own.transfers, &own.blocks, &own.from_devices})
        *traffic =
            thinned(*traffic, std::max<std::size_t>(traffic->flows.size() * most_pairs / pairs, 4),
                    scrambled(rank));
    own.by_activity = {};
    own.timelines = {};
    own.is_sampled = true;
}

PhaseAssignment agree_on_phases(const Exchange &everyone, const Totals &totals) {
    PhaseFinder finder;
    everyone.gather_in_turn(to_bytes(totals.timelines), [&](std::string_view part) {
        std::vector<std::vector<Appearance>> timelines;
        from_bytes(part, timelines);
        for (const auto &timeline : timelines)
            finder.add(timeline);
    });
    PhaseAssignment phases = finder.assignment();
    from_bytes(everyone.broadcast(to_bytes(phases.activities, phases.phases, phases.other_phase)),
               phases.activities, phases.phases, phases.other_phase);
    return phases;
}

std::vector<Traffic> own_traffic_by_phase(const Totals &totals, const PhaseAssignment &phases) {
    std::vector<Traffic> by_phase(phases.other_phase + 1);
    for (const auto &[activity, flow] : totals.by_activity)
        by_phase[phases.phase_of(activity)].flows.push_back(flow);
    for (Traffic &traffic : by_phase)
        traffic.merge();
    return by_phase;
}

void append_flows(Traffic &all, const std::vector<Flow> &more) {
    all.flows.insert(all.flows.end(), more.begin(), more.end());
}

// The phase with most pairs is the main one, whose flows need no list. Returns false if the others
// have too many to list.
bool choose_main_phase(const std::vector<double> &pairs, Recording &recording) {
    const auto main = std::max_element(pairs.begin(), pairs.end());
    recording.main_phase = static_cast<int>(main - pairs.begin());
    return std::accumulate(pairs.begin(), pairs.end(), -*main) <= most_listed_pairs;
}

void keep_one_phase(PhaseAssignment &phases, Recording &recording) {
    phases = {};
    recording.phase_traffic.resize(1);
    recording.phase_traffic[0].flows = {};
    recording.main_phase = 0;
}

bool gather_phase_traffic(const Exchange &everyone, const std::vector<Traffic> &own,
                          Recording &recording) {
    std::vector<double> pairs;
    pairs.reserve(own.size());
    for (const Traffic &traffic : own)
        pairs.push_back(static_cast<double>(traffic.flows.size()));
    everyone.checkpoint();
    check(RR_MPI(Allreduce)(MPI_IN_PLACE, pairs.data(), count_of(pairs), MPI_DOUBLE, MPI_SUM,
                            everyone.comm()));
    recording.phase_traffic.assign(own.size(), {.ranks = everyone.size(), .flows = {}});
    if (!choose_main_phase(pairs, recording))
        return false;

    std::vector<std::vector<Flow>> listed(own.size());
    for (int phase = 0; phase < count_of(own); phase++)
        if (phase != recording.main_phase)
            listed[phase] = own[phase].flows;
    everyone.gather_in_turn(to_bytes(listed), [&](std::string_view part) {
        from_bytes(part, listed);
        for (int phase = 0; phase < count_of(own); phase++)
            append_flows(recording.phase_traffic[phase], listed[phase]);
    });
    for (Traffic &traffic : recording.phase_traffic)
        traffic.merge();
    return true;
}

struct RankFigures {
    OwnUsage usage;
    double computing_seconds;
    double mpi_seconds;
    double mpi_io_bytes;
    bool is_sampled;
    bool has_channels;
};

// Of the time outside MPI, the share that was not spent waiting for a core.
double share_with_a_core(const OwnUsage &usage) {
    return usage.seconds > 0 ? std::max(1 - usage.seconds_without_a_core / usage.seconds, 0.0) : 1;
}

// Cuts them down to this rank's share, and leaves none if they do not fit it.
void fit_channels(Totals &own, const OwnUsage &usage, int ranks) {
    if (!own.channels)
        return;
    std::vector<ChannelEnd> &ends = *own.channels;
    const std::size_t share = std::max(most_recorded_stretches / ranks, std::size_t{1});
    // A stretch of a second is long enough for the coarse clock.
    const auto timed = static_cast<std::size_t>(own.is_clock_coarse ? std::max(usage.seconds, 4.0)
                                                                    : most_stretches);
    coarsen(ends, std::min(share, timed * ends.size()));
    const double scale = own.cpu_seconds_outside ? 1 : share_with_a_core(usage);
    for (ChannelEnd &end : ends)
        for (Stretch &stretch : end.stretches)
            for (Moment *moment : {&stretch.start, &stretch.finish})
                moment->computed = std::max(scale * moment->computed, 0.0);
    if (ends.size() > share)
        own.channels.reset();
}

std::string serialized(const std::vector<ChannelEnd> &ends) {
    std::string bytes;
    for (const ChannelEnd &end : ends)
        bytes += to_bytes(end.rank, end.communicator, end.call, end.peer, end.stretches);
    return bytes;
}

void append_ends(std::vector<ChannelEnd> &ends, std::string_view bytes) {
    while (!bytes.empty()) {
        ChannelEnd &end = ends.emplace_back();
        bytes = from_bytes(bytes, end.rank, end.communicator, end.call, end.peer, end.stretches);
    }
}

void add_figures(const RankFigures &figures, int ranks, GatheredRecording &sum) {
    RankUsage &usage = sum.recording.usage;
    const auto set = [&](std::vector<double> &by_rank, double value) {
        by_rank.resize(ranks);
        by_rank[figures.usage.rank] = value;
    };
    set(usage.computing_seconds, std::round(1e6 * figures.computing_seconds) / 1e6);
    set(usage.peak_memory, figures.usage.peak_memory);
    set(usage.file_bytes, figures.usage.file_bytes);
    sum.seconds += figures.usage.seconds / ranks;
    sum.mpi_seconds += figures.mpi_seconds / ranks;
    sum.least_mpi_seconds = std::min(sum.least_mpi_seconds, figures.mpi_seconds);
    sum.mpi_io_bytes += figures.mpi_io_bytes;
    sum.is_sampled = sum.is_sampled || figures.is_sampled;
}

// All but what has to do with phases.
std::string plain_counts(Totals &own, const OwnUsage &usage, const std::string &tie, int ranks) {
    fit_channels(own, usage, ranks);
    const double mpi_seconds = std::min(own.seconds, usage.seconds);
    const RankFigures figures{.usage = usage,
                              .computing_seconds = own.cpu_seconds_outside.value_or(
                                  (usage.seconds - mpi_seconds) * share_with_a_core(usage)),
                              .mpi_seconds = mpi_seconds,
                              .mpi_io_bytes = own.mpi_io_bytes,
                              .is_sampled = own.is_sampled,
                              .has_channels = own.channels.has_value()};
    return to_bytes(own.transfers.flows, own.blocks.flows, own.from_devices.flows,
                    serialize_comm_stats(), figures, tie,
                    serialized(own.channels.value_or(std::vector<ChannelEnd>())));
}

class PlainCountsSum {
public:
    PlainCountsSum(int ranks, GatheredRecording &sum) : ranks_(ranks), sum_(sum) {}

    void add(std::string_view bytes) {
        Totals part;
        std::string stats;
        RankFigures figures{};
        std::string tie;
        std::string ends;
        from_bytes(bytes, part.transfers.flows, part.blocks.flows, part.from_devices.flows, stats,
                   figures, tie, ends);
        std::vector<ChannelEnd> &channels = sum_.recording.channels;
        append_ends(channels, ends);
        if (parts_ == 0) // most ranks have about as many
            channels.reserve(channels.size() * ranks_);
        have_all_channels_ = have_all_channels_ && figures.has_channels;
        append_flows(sum_.recording.traffic, part.transfers.flows);
        append_flows(sum_.recording.collective_traffic, part.blocks.flows);
        append_flows(sum_.recording.gpu_traffic, part.from_devices.flows);
        comm_stats_.add(stats);
        add_figures(figures, ranks_, sum_);
        add_ties(figures.usage, tie);
    }

    void finish(const PhaseAssignment &phases) {
        sum_.recording.traffic.estimated = sum_.is_sampled;
        sum_.recording.collective_traffic.estimated = sum_.is_sampled;
        Recording &recording = sum_.recording;
        for (Traffic *traffic :
             {&recording.traffic, &recording.collective_traffic, &recording.gpu_traffic}) {
            traffic->ranks = ranks_;
            traffic->merge();
        }
        if (!have_all_channels_ || sum_.is_sampled)
            recording.channels = {};
        comm_stats_.finish(phases, recording);
        sum_.has_overflowed = comm_stats_.has_overflowed();
    }

private:
    // Launcher rank 0's part comes first.
    void add_ties(const OwnUsage &usage, const std::string &tie) {
        if (!tie.empty() && usage.rank < tied_rank_) {
            tied_rank_ = usage.rank;
            sum_.tie = tie;
        }
        if (++parts_ > 2 && usage.local_files_read != local_files_read_)
            sum_.local_reads_differ = true;
        local_files_read_ = usage.local_files_read;
    }

    int ranks_;
    int parts_ = 0;
    bool have_all_channels_ = true;
    int tied_rank_ = ranks_;
    std::uint64_t local_files_read_ = 0;
    GatheredRecording &sum_;
    CommStatsSum comm_stats_;
};

} // namespace

GatheredRecording gather_recording(const Exchange &everyone, const OwnUsage &usage,
                                   const std::string &tie) {
    Totals own = ThreadCounters::totals(usage.rank);
    const std::size_t most_pairs = most_pairs_of_a_rank(everyone.size());
    auto pairs = static_cast<double>(pairs_in(own));
    everyone.checkpoint();
    check(RR_MPI(Allreduce)(MPI_IN_PLACE, &pairs, 1, MPI_DOUBLE, MPI_SUM, everyone.comm()));
    if (pairs > static_cast<double>(most_pairs) * everyone.size())
        sample_flows(own, usage.rank, most_pairs);
    GatheredRecording sum;
    PhaseAssignment phases = agree_on_phases(everyone, own);
    if (!gather_phase_traffic(everyone, own_traffic_by_phase(own, phases), sum.recording))
        keep_one_phase(phases, sum.recording);
    PlainCountsSum counts(everyone.size(), sum);
    everyone.gather_in_turn(plain_counts(own, usage, tie, everyone.size()),
                            [&](std::string_view bytes) { counts.add(bytes); });
    counts.finish(phases);
    return sum;
}

std::string counts_so_far(int ranks, const OwnUsage &usage, const std::string &tie) {
    Totals own = ThreadCounters::totals(usage.rank);
    if (pairs_in(own) > most_pairs_of_a_rank(ranks))
        sample_flows(own, usage.rank, most_pairs_of_a_rank(ranks));
    return to_bytes(own.timelines, own.by_activity, plain_counts(own, usage, tie, ranks));
}

GatheredRecording sum_of_counts(const std::vector<std::string> &parts) {
    PhaseFinder finder;
    Totals part;
    for (const auto &bytes : parts) {
        from_bytes(bytes, part.timelines);
        for (const auto &timeline : part.timelines)
            finder.add(timeline);
    }
    PhaseAssignment phases = finder.assignment();
    GatheredRecording sum;
    std::vector<Traffic> &by_phase = sum.recording.phase_traffic;
    by_phase.assign(phases.other_phase + 1, {.ranks = count_of(parts), .flows = {}});
    PlainCountsSum counts(count_of(parts), sum);
    for (const auto &bytes : parts) {
        std::string plain;
        from_bytes(bytes, part.timelines, part.by_activity, plain);
        counts.add(plain);
        for (const auto &[activity, flow] : part.by_activity)
            by_phase[phases.phase_of(activity)].flows.push_back(flow);
    }
    std::vector<double> pairs;
    for (Traffic &traffic : by_phase) {
        traffic.merge();
        pairs.push_back(static_cast<double>(traffic.flows.size()));
    }
    if (!sum.is_sampled && choose_main_phase(pairs, sum.recording))
        by_phase[sum.recording.main_phase].flows = {};
    else
        keep_one_phase(phases, sum.recording);
    counts.finish(phases);
    return sum;
}

} // namespace radixrank
