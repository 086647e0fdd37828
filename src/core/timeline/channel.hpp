// How far a rank had got with its computing as its calls on each channel went by.
// docs/recording.md has the method.
//
// A channel is the messages from one rank to another on one communicator, or one collective there.
// Its calls are counted in a few stretches of equal length. All ends of a channel count the same
// calls, so the first call of a stretch is one event for all of them, though they never speak of
// it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace radixrank {

constexpr int most_stretches = 64;

// A point in one rank's run.
struct Moment {
    bool is_known() const { return order >= 0; }

    int order = -1;      // among the rank's moments
    double computed = 0; // seconds outside MPI before it
};

struct Stretch {
    double calls = 0;
    double bytes = 0;
    bool is_root = false; // these three are of its first call
    Moment start = {};
    Moment finish = {};
};

// One rank's end of a channel.
struct ChannelEnd {
    static constexpr const char *sending = "send";
    static constexpr const char *receiving = "receive";
    static constexpr int no_peer = -1;

    bool is_collective() const { return call != sending && call != receiving; }

    // The calls in each stretch but the last: a power of two.
    double stride() const;

    // Joins the stretches two by two.
    void double_stride();

    int rank = 0;
    std::uint64_t communicator = 0; // the same number at all ends
    std::string call;               // one of the two above, or a collective's name
    int peer = no_peer;             // a collective has none, nor a receive from any rank
    std::vector<Stretch> stretches = {};
};

std::size_t stretches_in(const std::vector<ChannelEnd> &ends);

// Joins stretches, the finest first, until there are at most `most` in all or one for each end.
void coarsen(std::vector<ChannelEnd> &ends, std::size_t most);

// Counts one end's calls as they are made.
class ChannelCounter {
public:
    explicit ChannelCounter(ChannelEnd end) : end_(std::move(end)) {}

    // False if the call begins a stretch, and is left for begin_stretch.
    bool count(std::uint64_t bytes) {
        if (calls_left_ == 0)
            return false;
        calls_left_--;
        bytes_ += bytes;
        return true;
    }

    void begin_stretch(std::uint64_t bytes, Moment start, bool is_root);

    // Of the call that began a stretch at `start`, if that still begins one.
    void note_finish(Moment start, Moment finish);

    ChannelEnd counts() const;

private:
    std::uint64_t calls_left_ = 0; // these two are of the last stretch
    std::uint64_t bytes_ = 0;
    std::uint64_t stride_ = 1;
    ChannelEnd end_;
};

} // namespace radixrank
