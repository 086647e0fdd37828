#include "core/collective/combining.hpp"
#include "core/collective/heuristics.hpp"
#include "core/collective/kinds.hpp"
#include "core/collective/tree.hpp"
#include "unit/helpers.hpp"

#include <condition_variable>
#include <queue>
#include <set>
#include <thread>

namespace radixrank {
namespace {

TEST(Tree, EntersEachMemberOnceFromAnyRoot) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 100; trial++) {
        const Layout layout = random_uneven_layout(random, 100);
        const int root = static_cast<int>(random() % layout.size());
        const int segments = 1 + trial % 7;
        Ints reached = {root};
        Ints crossings(layout.depth());
        EXPECT_EQ(Tree(layout, root).links(root, segments).parent, -1);
        for (std::size_t i = 0; i < reached.size() && count_of(reached) <= layout.size(); i++) {
            const Tree tree(layout, reached[i]);
            const Tree::Links links = tree.links(root, segments);
            EXPECT_LE(links.child_count, tree.widest(segments));
            EXPECT_EQ(tree.widest(segments), Tree(layout, root).widest(segments));
            for (const int child :
                 Ints(links.children.begin(), links.children.begin() + links.child_count)) {
                ASSERT_EQ(Tree(layout, child).links(root, segments).parent, reached[i]);
                crossings[layout.shared_levels(child, reached[i])]++;
                reached.push_back(child);
            }
        }
        EXPECT_EQ(count_of(reached), layout.size());
        for (int level = 0; level < layout.depth(); level++)
            EXPECT_EQ(crossings[level],
                      count_of(layout.starts(level)) - count_of(layout.starts(level - 1)));
    }
}

TEST(Heuristics, KeepTheHeaviestPartnersTogether) {
    const Layout layout = layout_of("4,4");
    const auto first_node = [&](Pattern pattern) {
        const Ints ranks = order_for(pattern, layout).ranks_by_slot();
        return Ints(ranks.begin(), ranks.begin() + 4);
    };
    EXPECT_EQ(first_node(Pattern::recursive_doubling), (Ints{0, 8, 4, 12}));
    EXPECT_EQ(first_node(Pattern::binomial_gather), (Ints{0, 8, 4, 12}));
    EXPECT_EQ(order_for(Pattern::ring, layout), Map::identity(16));
    EXPECT_EQ(order_for(Pattern::binomial_broadcast, layout), Map::identity(16));
    const Ints slots = order_for(Pattern::recursive_doubling, layout).slots_by_rank();
    for (int rank = 0; rank < 16; rank++)
        EXPECT_TRUE(slots[rank] / 4 == slots[rank ^ 8] / 4 &&
                    slots[rank] / 4 == slots[rank ^ 4] / 4);
}

TEST(Policy, LeavesToMpiWhatItDoesWell) {
    const auto ours = [](const char *name, int bytes, const char *hierarchy, const Order &order,
                         bool open_mpi) {
        const Layout layout = layout_of(hierarchy);
        const CollectiveKind &kind = collective_kinds[collective_named(name)];
        return bytes >= kind.default_size &&
               kind.suits(Situation::of({layout, Map(layout, order)}, !open_mpi), bytes);
    };
    const Order packed = Order::packed(2);
    const Order spread = Order::spread(2);
    EXPECT_TRUE(ours("bcast", 1 << 20, "4,4", packed, false));
    EXPECT_FALSE(ours("bcast", 8, "4,4", spread, false));
    EXPECT_FALSE(ours("bcast", 1 << 20, "1,16", spread, false));
    EXPECT_FALSE(ours("bcast", 1 << 20, "16,1", spread, false));
    EXPECT_TRUE(ours("allreduce", 1 << 20, "4,4", spread, true));
    EXPECT_FALSE(ours("allreduce", 1 << 20, "4,4", packed, true));
    EXPECT_TRUE(ours("allgather", 1 << 20, "4,4", spread, false));
    EXPECT_FALSE(ours("allgather", 1 << 20, "4,4", spread, true));
    EXPECT_TRUE(ours("allgather", 1 << 20, "3,4", spread, true));
}

// Each process is a thread.
std::vector<std::vector<Stage>> plans_for(const std::vector<Ints> &destinations) {
    std::vector<Ints> sources(destinations.size());
    for (int rank = 0; rank < count_of(destinations); rank++)
        for (const int other : destinations[rank])
            sources[other].push_back(rank);
    std::mutex mutex;
    std::vector<std::condition_variable> arrived(destinations.size());
    std::map<std::pair<int, int>, std::queue<Ints>> queues;
    std::vector<std::vector<Stage>> plans(destinations.size());
    std::vector<std::thread> threads;
    for (int rank = 0; rank < count_of(destinations); rank++) {
        const auto exchange = [&, rank](const Transport::Messages &outgoing, const Ints &senders) {
            std::unique_lock lock(mutex);
            for (const auto &[to, message] : outgoing) {
                queues[{rank, to}].push(message);
                arrived[to].notify_one();
            }
            Transport::Messages received;
            for (const int from : senders) {
                auto &queue = queues[{from, rank}];
                arrived[rank].wait(lock, [&] { return !queue.empty(); });
                received[from] = queue.front();
                queue.pop();
            }
            return received;
        };
        threads.emplace_back([&, rank, exchange] {
            plans[rank] = plan_combining(
                sources[rank], destinations[rank],
                {rank, exchange, [rank](int other) { return other / 4 == rank / 4; }});
        });
    }
    for (auto &thread : threads)
        thread.join();
    for (const auto &queue : queues)
        EXPECT_TRUE(queue.second.empty());
    return plans;
}

// Checks that each process sends only what it holds, and ends with all that is its own.
int messages_of(const std::vector<Ints> &destinations) {
    const auto plans = plans_for(destinations);
    std::vector<std::set<Block>> held(plans.size());
    int edges = 0;
    int messages = 0;
    for (int rank = 0; rank < count_of(plans); rank++) {
        std::map<int, int> ordinals;
        for (const int other : destinations[rank])
            edges +=
                other != rank && held[rank].insert({rank, other, ordinals[other]++}).second ? 1 : 0;
        for (const Stage &stage : plans[rank]) {
            messages += count_of(stage.sends);
            for (const auto &sent : stage.sends)
                for (const Block &block : sent.second)
                    EXPECT_EQ(held[rank].erase(block), 1U);
            for (const auto &received : stage.receives)
                held[rank].insert(received.second.begin(), received.second.end());
        }
        for (const Block &block : held[rank])
            edges -= block.destination == rank ? 1 : 1000;
    }
    EXPECT_EQ(edges, 0);
    return messages;
}

TEST(Combining, DeliversEveryEdgeOfARandomGraph) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 20; trial++) {
        std::vector<Ints> destinations(2 + trial);
        for (int i = 0; i < trial * trial; i++)
            destinations[random() % destinations.size()].push_back(
                static_cast<int>(random() % destinations.size()));
        EXPECT_LE(messages_of(destinations), trial * trial);
    }
}

TEST(Combining, HalvesTheMessagesOfMooreNeighbourhoods) {
    for (const auto &[side, periodic] : {std::pair{4, false}, {4, true}, {7, false}, {8, true}}) {
        std::vector<Ints> destinations(side * side);
        int edges = 0;
        for (int i = 0; i < side * side * 25; i++) {
            const int rank = i / 25;
            const int row = rank / side + i % 25 / 5 - 2;
            const int column = rank % side + i % 5 - 2;
            if (i % 25 == 12 ||
                (!periodic && (std::min(row, column) < 0 || std::max(row, column) >= side)))
                continue;
            destinations[rank].push_back((row + side) % side * side + (column + side) % side);
            edges++;
        }
        EXPECT_LE(2 * messages_of(destinations), edges) << side;
    }
}

} // namespace
} // namespace radixrank
