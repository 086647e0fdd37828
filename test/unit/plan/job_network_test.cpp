#include "core/advice/automatic.hpp"
#include "core/config/environment.hpp"
#include "core/plan/plan.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Four nodes of two ranks.
Job job_on(const Words &hosts) {
    Job job{.positions = {}, .programs = Ints(8), .hosts = hosts};
    for (int process = 0; process < 8; process++)
        job.positions.push_back({.node = process / 2, .location = {}});
    return job;
}

// The first and third node are in one group, and the others in another.
Job job_on_slingshot() {
    Job job = job_on({"a", "b", "c", "d"});
    job.slingshot_addresses = {"02:00:00:00:30:72", "02:00:00:00:38:72", "02:00:00:00:30:73",
                               "02:00:00:00:38:73"};
    return job;
}

Plan plan_for(const Job &job, Words entries) {
    for (auto &entry : entries)
        entry.insert(0, "RADIXRANK_");
    Settings settings;
    settings.load(Environment(entries).values);
    return make_plan(settings, job);
}

std::string ranks_for(const Job &job, const Words &entries) {
    return join(plan_for(job, entries).ranks_by_process, "");
}

TEST(JobNetwork, SlingshotsGroupsBecomeALevel) {
    const Job job = job_on_slingshot();
    EXPECT_EQ(describe(plan_for(job, {}).job.launch.layout.levels()), "switch:2,node:2,rank:2");
    for (const char *order : {"ORDER=packed", "ORDER=2-1-0", "ORDER=rank,node,switch"})
        EXPECT_EQ(ranks_for(job, {order}), "01452367") << order;
    EXPECT_EQ(ranks_for(job, {"ORDER=packed", "NETWORK=none"}), "01234567");
}

TEST(JobNetwork, SlingshotLeavesAPlacementThatIsSpeltOutAsItWas) {
    const Scratch scratch;
    for (const Words &entries : {Words{"ORDER=0-1"}, Words{"ORDER=1-0"}, Words{"ORDER=node,rank"},
                                 Words{"ORDER=random:3"}, Words{"ORDER=spread", "HIERARCHY=2,2,2"},
                                 Words{"ORDER=file:" + scratch.file("map", "0,3,1,7,2,4,6,5")}})
        EXPECT_EQ(ranks_for(job_on_slingshot(), entries),
                  ranks_for(job_on({"a", "b", "c", "d"}), entries))
            << entries[0];
}

TEST(JobNetwork, SlurmsAddressesComeBeforeSlingshots) {
    Job job = job_on_slingshot();
    job.slurm_addresses = {"s.a switch.node", "t.b switch.node", "t.c switch.node",
                           "s.d switch.node"};
    EXPECT_EQ(ranks_for(job, {"ORDER=packed"}), "01456723");
}

TEST(JobNetwork, AdviceThatWasStoredWithoutSwitchesStillHolds) {
    const Scratch scratch;
    Recording recording;
    recording.traffic.ranks = 8;
    const MappingTarget flat{.launch = plan_for(job_on({"a", "b", "c", "d"}), {}).job.launch};
    const MappingTarget grouped{.launch = plan_for(job_on_slingshot(), {}).job.launch};
    const Ints ranks = {0, 3, 1, 7, 2, 4, 6, 5};
    store_advice({.kind = Candidate::Kind::map, .levels = {}, .make = [&] { return Map(ranks); }},
                 recording, scratch.path("."), flat, {});
    const auto choice =
        choose_automatically(recording, scratch.path("."), grouped,
                             {.costs = LevelCosts::usual(grouped.launch.layout.levels())});
    EXPECT_EQ(choice.warning, "");
    EXPECT_EQ(grouped.launch.ranks_under(choice.map), ranks);
}

TEST(JobNetwork, SlurmsNamesServeIfEachNodeHasItsOwn) {
    const Scratch scratch;
    const Words entries = {"ORDER=packed",
                           "NETWORK=" +
                               scratch.file("t", "SwitchName=s Nodes=a,c\nSwitchName=t Nodes=b,d")};
    Job job = job_on({"ip-1", "ip-2", "ip-3", "ip-4"});
    job.slurm_names = {"a", "b", "c", "d"};
    EXPECT_EQ(ranks_for(job, entries), "01452367");
    EXPECT_EQ(ranks_for(job, {"ORDER=packed", "NETWORK=pattern:^([bd]?).?$"}), "01452367");
    job.hosts = {"a", "c", "b", "d"};
    EXPECT_EQ(ranks_for(job, entries), "01452367");
    job.slurm_names = Words(4, "a");
    job.hosts = {"a", "b", "d", "c"};
    EXPECT_EQ(ranks_for(job, entries), "01456723");
}

} // namespace
} // namespace radixrank
