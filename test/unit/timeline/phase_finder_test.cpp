#include "core/timeline/phase_finder.hpp"

#include "unit/helpers.hpp"

#include <set>

namespace radixrank {
namespace {

// The timelines of a job, written a step at a time.
class TimelineJob {
public:
    explicit TimelineJob(int ranks) : timelines_(ranks) {}

    void step(ActivityKey key, int first, int last, std::uint64_t bytes,
              ActivityRole role = as_member) {
        for (int rank = first; rank <= last; rank++) {
            Timeline &timeline = timelines_[rank];
            timeline.note(timeline.activity(key), role, bytes, epoch_);
            timeline.end_step();
        }
    }

    void end_epoch() { epoch_++; }

    PhaseAssignment phases() const {
        PhaseFinder finder;
        for (const Timeline &timeline : timelines_)
            finder.add(timeline.appearances());
        return finder.assignment();
    }

    bool are_together(ActivityKey a, ActivityKey b) const {
        return phases().phase_of(a) == phases().phase_of(b);
    }

private:
    std::vector<Timeline> timelines_;
    std::uint64_t epoch_ = 0;
};

TEST(Phases, ALightFirstStepDoesNotPartTwoGroups) {
    TimelineJob job(8);
    job.step(1, 0, 3, 1e4);
    job.step(2, 0, 3, 1e6);
    job.step(3, 4, 7, 1e6);
    job.step(4, 0, 7, 1e6);
    EXPECT_TRUE(job.are_together(2, 3));
    EXPECT_FALSE(job.are_together(2, 4));
}

TEST(Phases, OneLateRankHoldsUpACollectiveButNotMessages) {
    for (const ActivityRole role : {as_member, as_sender}) {
        TimelineJob job(8);
        job.step(1, 0, 3, 1e6);
        job.step(2, 3, 7, 1e6, role);
        EXPECT_EQ(job.are_together(1, 2), role == as_sender);
    }
}

TEST(Phases, RanksThatDisagreeOnTheSequenceOverlap) {
    TimelineJob job(4);
    job.step(1, 0, 1, 1e6, as_sender);
    job.step(2, 0, 3, 1e6, as_sender);
    job.step(1, 2, 3, 1e6, as_sender);
    EXPECT_TRUE(job.are_together(1, 2));
}

// Groups take turns in random teams, an epoch each.
TEST(Phases, AreTheTeamsThatShareTheirEpochs) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; trial++) {
        const int teams = 1 + static_cast<int>(random() % 5);
        Ints team_of(10);
        for (int &team : team_of)
            team = static_cast<int>(random() % teams);
        TimelineJob job(20);
        for (int epoch = 0; epoch < 100 * teams; epoch++, job.end_epoch())
            for (int group = 0; group < 10; group++)
                if (team_of[group] == epoch % teams)
                    job.step(1 + group, 2 * group, 2 * group + 1, 100000 + random() % 1000000);
        const PhaseAssignment phases = job.phases();
        for (int a = 0; a < 10; a++)
            for (int b = 0; b < a; b++)
                EXPECT_EQ(phases.phase_of(1 + a) == phases.phase_of(1 + b),
                          team_of[a] == team_of[b]);
    }
}

TEST(Phases, AreBoundedHoweverManyActivitiesThereAre) {
    TimelineJob job(2);
    std::set<int> used;
    for (int key = 1; key <= 5000; key++)
        job.step(key, 0, 1, 1e6);
    const PhaseAssignment phases = job.phases();
    for (int key = 1; key <= 5000; key++)
        used.insert(phases.phase_of(key));
    EXPECT_EQ(count_of(used), most_phases);
    EXPECT_EQ(*used.rbegin(), most_phases - 1);
}

} // namespace
} // namespace radixrank
