#include "core/mapping/grid_recognition.hpp"

#include "core/matrix/matrix_file.hpp"
#include "unit/helpers.hpp"

#include <functional>

namespace radixrank {
namespace {

struct Halo {
    Ints extents;
    Ints periodic = {};
    Ints face_bytes = {};      // by axis; 100 if empty
    double diagonal_bytes = 0; // across each edge and corner

    int ranks() const {
        return std::accumulate(extents.begin(), extents.end(), 1, std::multiplies<>());
    }

    Traffic traffic() const {
        Traffic traffic{ranks(), {}};
        for (int rank = 0; rank < traffic.ranks; rank++)
            add_flows(traffic, rank, rank, count_of(extents) - 1, 1, 0);
        return traffic;
    }

    // Steps back, not at all and forward along `axis`, and then along each slower one.
    void add_flows(Traffic &traffic, int from, int to, int axis, int stride, double bytes) const {
        if (axis < 0) {
            traffic.flows.push_back({from, to, bytes, 1});
            return;
        }
        const int extent = extents[axis];
        const int at = from / stride % extent;
        add_flows(traffic, from, to, axis - 1, stride * extent, bytes);
        const double face = face_bytes.empty() ? 100 : face_bytes[axis];
        const double across = from == to ? face : diagonal_bytes;
        for (const int next : {at - 1, at + 1})
            if (across > 0 &&
                ((next >= 0 && next < extent) || (!periodic.empty() && periodic[axis])))
                add_flows(traffic, from, to + ((next + extent) % extent - at) * stride, axis - 1,
                          stride * extent, across);
    }
};

Traffic pairs_where(int ranks, const std::function<bool(int, int)> &talk) {
    Traffic traffic{ranks, {}};
    for (int from = 0; from < ranks; from++)
        for (int to = 0; to < ranks; to++)
            if (from != to && talk(from, to))
                traffic.flows.push_back({from, to, 1, 1});
    return traffic;
}

Traffic all_to_all_traffic(int ranks) {
    return pairs_where(ranks, [](int, int) { return true; });
}

// That of a collective by dissemination, which looks most like a grid.
Traffic doubling_traffic(int ranks) {
    Traffic traffic{ranks, {}};
    for (int rank = 0; rank < ranks; rank++)
        for (int step = 1; step < ranks; step *= 2)
            traffic.flows.push_back({rank, (rank + step) % ranks, 1, 1});
    return traffic;
}

// `other` makes up `share` of the result.
Traffic mixed_traffic(Traffic traffic, const Traffic &other, double share) {
    const double scale = traffic.bytes() / other.bytes() * share / (1 - share);
    for (const Flow &flow : other.flows)
        traffic.flows.push_back({flow.from, flow.to, flow.bytes * scale, 1});
    return traffic;
}

Halo random_halo(std::mt19937 &random) {
    Halo halo;
    const int axes = 2 + static_cast<int>(random() % 3);
    const unsigned longest = axes == 2 ? 20 : axes == 3 ? 8 : 5;
    for (int axis = 0; axis < axes; axis++) {
        halo.extents.push_back(2 + static_cast<int>(random() % (longest - 1)));
        halo.periodic.push_back(static_cast<int>(random() % 2));
        halo.face_bytes.push_back(100 + static_cast<int>(random() % 700));
    }
    halo.diagonal_bytes = static_cast<double>(random() % 2 * 5);
    return halo;
}

TEST(GridRecognition, FindsTheTrueShapeAmongOtherTraffic) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 400; trial++) {
        const Halo halo = random_halo(random);
        Traffic traffic = halo.traffic();
        for (Flow &flow : traffic.flows)
            flow.bytes *= 0.8 + static_cast<double>(random() % 40) / 100;
        const int ranks = traffic.ranks;
        if (trial % 4 == 1)
            traffic = mixed_traffic(traffic, random_traffic(ranks, 3, random), 0.05);
        if (trial % 4 == 2)
            traffic = mixed_traffic(traffic, all_to_all_traffic(ranks), 0.05);
        if (trial % 4 == 3)
            traffic = mixed_traffic(traffic, doubling_traffic(ranks), 0.05);
        EXPECT_EQ(recognise_grid(traffic), halo.extents) << "trial " << trial;
    }
}

TEST(GridRecognition, CornersMayWeighAsMuchAsFaces) {
    for (const Ints &extents : {Ints{8, 8}, Ints{6, 4}, Ints{4, 3}, Ints{5, 6}, Ints{9, 2},
                                Ints{4, 5, 6}, Ints{8, 2, 2}, Ints{4, 4, 4, 4}})
        for (const int periodic : {0, 1}) {
            if (periodic != 0 && extents.back() < 4)
                continue; // a known limit: the corners then look like faces of another grid
            const Halo halo{.extents = extents,
                            .periodic = Ints(extents.size(), periodic),
                            .diagonal_bytes = 100};
            EXPECT_EQ(recognise_grid(halo.traffic()), extents) << periodic;
        }
}

TEST(GridRecognition, ALightCollectiveDoesNotCutALongAxis) {
    const Halo halo{.extents = {1024, 4}, .periodic = {1, 1}};
    EXPECT_EQ(recognise_grid(mixed_traffic(halo.traffic(), doubling_traffic(4096), 0.05)),
              halo.extents);
}

TEST(GridRecognition, NeedsFourFifthsOfTheBytesBetweenRanks) {
    const Traffic halo = Halo{{16, 16}}.traffic();
    EXPECT_TRUE(recognise_grid(mixed_traffic(halo, all_to_all_traffic(256), 0.18)));
    EXPECT_FALSE(recognise_grid(mixed_traffic(halo, all_to_all_traffic(256), 0.24)));
    EXPECT_TRUE(recognise_grid(mixed_traffic(halo, {256, {{3, 3, 1, 1}}}, 0.9)));
}

TEST(GridRecognition, SaysNothingOfOtherPatterns) {
    std::mt19937 random(2);
    for (int ranks = 1; ranks <= 130; ranks++) {
        SCOPED_TRACE(ranks);
        EXPECT_FALSE(recognise_grid({ranks, {}}));
        EXPECT_FALSE(recognise_grid(all_to_all_traffic(ranks)));
        for (const int periodic : {0, 1}) {
            const Traffic ring = Halo{{ranks}, {periodic}}.traffic();
            EXPECT_FALSE(recognise_grid(ring));
            EXPECT_FALSE(ranks > 1 &&
                         recognise_grid(mixed_traffic(ring, doubling_traffic(ranks), 0.05)));
        }
        // Among fewer ranks, chance makes real grids.
        for (const int peers : {2, 6, 40})
            EXPECT_FALSE(ranks > 8 && recognise_grid(random_traffic(ranks, peers, random)));
    }
}

TEST(GridRecognition, RowsAndColumnsThatTalkAllToAllAreNoGridOfTwos) {
    for (const int side : {4, 6, 8, 9})
        EXPECT_FALSE(recognise_grid(pairs_where(side * side, [&](int from, int to) {
            return from / side == to / side || from % side == to % side;
        }))) << side;
}

TEST(GridRecognition, SeparateRingsAreNoGrid) {
    const Traffic rings = Halo{{8, 8}, {1, 1}, {0, 100}}.traffic();
    EXPECT_FALSE(recognise_grid(rings));
    EXPECT_FALSE(recognise_grid(mixed_traffic(rings, all_to_all_traffic(64), 0.15)));
    EXPECT_FALSE(recognise_grid(mixed_traffic(rings, doubling_traffic(64), 0.02)));
    // Among so few, all-to-all alone would put over 1% of the bytes on the other axis.
    const Traffic few_rings = Halo{{3, 4}, {1, 1}, {0, 100}}.traffic();
    EXPECT_FALSE(recognise_grid(mixed_traffic(few_rings, all_to_all_traffic(12), 0.15)));
}

TEST(GridRecognition, AShuffledGridIsNone) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 100; trial++) {
        Traffic traffic = random_halo(random).traffic();
        const Ints labels = Map::random(traffic.ranks, trial).ranks_by_slot();
        for (Flow &flow : traffic.flows)
            flow = {labels[flow.from], labels[flow.to], flow.bytes, 1};
        EXPECT_FALSE(traffic.ranks > 8 && recognise_grid(traffic)) << trial;
    }
}

TEST(GridRecognition, RealPrograms) {
    if (shared_files("comm").empty())
        GTEST_SKIP() << "no recorded matrices lie beside this checkout";
    const std::pair<const char *, Ints> programs[] = {
        {"lulesh-1000.mtx", {10, 10, 10}}, {"nas-bt-1024.mtx", {32, 32}},
        {"nas-lu-1024.mtx", {32, 32}},     {"nas-mg-1024.mtx", {16, 8, 8}},
        {"amg-64-bytes.csv", {4, 4, 4}},   {"cg-64-bytes.csv", {}},
        {"miniamr-1000.mtx", {}}};
    for (const auto &[name, extents] : programs) {
        const Traffic traffic = read_matrix(shared_path("comm/") + name, std::nullopt).traffic;
        EXPECT_EQ(recognise_grid(traffic).value_or(Ints()), extents) << name;
    }
}

TEST(TileShape, IsThatOfEqualBoxes) {
    const Layout layout = layout_of("2,2,3");
    const auto shape = [&](int level, const Ints &ranks) {
        return tile_shape({2, 6}, layout, level, Map(ranks));
    };
    EXPECT_EQ(shape(0, sequence(12)), (Ints{1, 6}));
    EXPECT_EQ(shape(1, sequence(12)), (Ints{1, 3}));
    EXPECT_EQ(shape(0, {0, 7, 2, 6, 1, 8, 3, 4, 5, 9, 10, 11}), (Ints{2, 3}));
    EXPECT_EQ(shape(0, {5, 0, 1, 11, 6, 7, 2, 3, 4, 8, 9, 10}), (Ints{2, 3})); // round the edge
    EXPECT_FALSE(shape(0, {0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11}));            // with gaps
    EXPECT_FALSE(shape(0, {0, 1, 2, 3, 6, 7, 4, 5, 8, 9, 10, 11}));            // with a step
    EXPECT_FALSE(tile_shape({2, 6}, layout_of("3,4"), 0,
                            Map({0, 1, 2, 3, 6, 7, 8, 9, 4, 5, 10, 11}))); // of two shapes
}

} // namespace
} // namespace radixrank
