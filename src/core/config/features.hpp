// What the library does after MPI_Init, beyond swapping the world. All of it is off by default.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace radixrank {

// Plain numbers, so that it can be sent as bytes.
struct Features {
    // From the lists of RADIXRANK_REORDER and RADIXRANK_COLLECTIVES.
    void enable_reordering(std::string_view list);
    void enable_collectives(std::string_view list);

    bool any_collective() const { return bcast || reduce || allreduce || allgather || neighbor; }

    bool record = false;
    bool cart = false;
    bool graph = false;
    bool hsplit = false;
    bool bcast = false;
    bool reduce = false;
    bool allreduce = false;
    bool allgather = false;
    bool neighbor = false;

    // Switch-over sizes in bytes. They come from the table in docs/measurements.md.
    std::int64_t bcast_from = 32 << 10;
    std::int64_t reduce_from = 16 << 10;
    std::int64_t allreduce_from = 128 << 10;
    std::int64_t allgather_from = 32 << 10; // of the result
    std::int64_t neighbor_up_to = 1024;
};

// Gives some of a program's communicators an order of their own.
struct Rule {
    // "call=split size=4 sequence=1 order=spread", with semicolons between rules.
    static std::vector<Rule> parse_all(std::string_view text);

    bool covers(std::string_view made_by, int members) const {
        return call == made_by && (size == 0 || size == members);
    }

    std::string call;
    int size = 0;     // 0 for any
    int sequence = 0; // 0 for any
    std::string order;
};

} // namespace radixrank
