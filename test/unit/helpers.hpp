// Shared by the unit tests.
#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/matrix/traffic.hpp"
#include "core/network/host_list.hpp"
#include "core/order/hierarchy.hpp"
#include "core/order/map.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

namespace radixrank {

using Ints = std::vector<int>;

// Succeeds if `work` throws an Error whose message holds `text`.
template <class Work>
testing::AssertionResult refuses(Work work, const std::string &text) {
    try {
        work();
    } catch (const Error &error) {
        if (std::string(error.what()).find(text) != std::string::npos)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the message is: " << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown; expected: " << text;
}

#define EXPECT_REFUSED(statement, text) EXPECT_TRUE(refuses([&] { statement; }, text))

inline Layout layout_of(const std::string &text) {
    const auto hierarchy = Hierarchy::parse(text);
    const int size = hierarchy.size().value_or(0);
    return {hierarchy.fitted_to(size), size};
}

// One to five levels of one to five members.
inline Layout random_layout(std::mt19937 &random) {
    Ints counts(1 + random() % 5);
    for (int &count : counts)
        count = 1 + static_cast<int>(random() % 5);
    return layout_of(join(counts, ","));
}

// Half are regular; the others have slots missing. It has 2 to `most` slots.
inline Layout random_uneven_layout(std::mt19937 &random, int most) {
    for (;;) {
        const Layout whole = random_layout(random);
        const bool regular = random() % 2 == 0;
        Ints slots;
        for (int slot = 0; slot < whole.size(); slot++)
            if (regular || random() % 4 != 0)
                slots.push_back(slot);
        if (count_of(slots) > 1 && count_of(slots) <= most)
            return whole.restricted_to(slots);
    }
}

inline Traffic random_traffic(int ranks, int peers, std::mt19937 &random) {
    Traffic traffic{ranks, {}};
    for (int i = 0; i < ranks * peers; i++)
        traffic.flows.push_back(
            {i / peers, static_cast<int>(random() % ranks), 1.0 + random() % 1000, 1});
    traffic.merge();
    return traffic;
}

// One byte along each edge.
inline Traffic grid_traffic(int rows, int columns) {
    Traffic traffic{rows * columns, {}};
    for (int cell = 0; cell < traffic.ranks; cell++)
        for (const int other :
             {(cell + 1) % columns > 0 ? cell + 1 : traffic.ranks, cell + columns})
            if (other < traffic.ranks)
                traffic.flows.push_back({cell, other, 1, 0});
    return traffic;
}

// Recorded machines, fabrics and matrices, which lie beside some checkouts.
inline std::string shared_path(const std::string &name) {
    return SOURCE_FOLDER "/../shared/data/" + name;
}

inline std::vector<std::string> shared_files(const std::string &folder) {
    std::error_code absent;
    std::vector<std::string> paths;
    for (const auto &entry : std::filesystem::directory_iterator(shared_path(folder), absent))
        paths.push_back(entry.path());
    return paths;
}

inline Order random_order(int depth, std::mt19937 &random) {
    Ints levels = sequence(depth);
    std::shuffle(levels.begin(), levels.end(), random);
    return Order(levels);
}

class Scratch {
public:
    Scratch() : folder_(testing::TempDir() + "radixrank-XXXXXX") {
        EXPECT_NE(mkdtemp(folder_.data()), nullptr);
    }
    Scratch(const Scratch &) = delete;
    Scratch &operator=(const Scratch &) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    std::string path(const std::string &name) const { return folder_ + "/" + name; }

    std::string file(const std::string &name, const std::string &bytes) const {
        std::ofstream(path(name), std::ios::binary) << bytes;
        return path(name);
    }

private:
    std::string folder_;
};

} // namespace radixrank
