// Shared by the unit tests.
#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"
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
