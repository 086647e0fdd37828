// Random integers, and datatypes that describe them in different ways.
#ifndef TEST_DIFFERENTIAL_BUFFER_HPP
#define TEST_DIFFERENTIAL_BUFFER_HPP

#include "step.hpp"

// Each is below 65,536, so that no sum overflows.
inline Ints random_ints(Random &random, int count) {
    Ints values(count + 1); // never null, and the last shows a write past the end
    auto state = static_cast<std::uint32_t>(random.next());
    for (int *value = values.data(), *end = value + count + 1; value != end; value++) {
        state = state * 1664525 + 1013904223;
        *value = static_cast<int>(state >> 16);
    }
    return values;
}

// From none to 3 MiB, with many near the switch-over sizes and the size of a segment.
inline int random_count(Random &random) {
    if (random.one_in(16))
        return random.below(3 << 18);
    return random.one_of({0, 1, 2 + random.below(100), random.below(5000), random.below(100000),
                          random.below(100000), (4096 << random.below(4)) + random.below(3) - 1});
}

enum class Layout { plain, with_gaps, one_item, swapped_pairs, absolute };

inline Layout relative_layout(Random &random) {
    return random.one_of(
        {Layout::plain, Layout::plain, Layout::with_gaps, Layout::one_item, Layout::swapped_pairs});
}

// At most one buffer of a call may be absolute, or MPICH takes the two MPI_BOTTOMs for aliases.
inline Layout any_layout(Random &random) {
    return random.one_in(6) ? Layout::absolute : relative_layout(random);
}

// `blocks` blocks of `ints` integers. A block is `count` items of `type`, and has the same type
// signature in every layout.
struct Buffer {
    Buffer(Random &random, Layout layout, int ints, int blocks = 1)
        : values(random_ints(random, ints * blocks * (layout == Layout::with_gaps ? 2 : 1))),
          address(values.data()), count(ints) {
        if (layout == Layout::with_gaps) {
            MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &type);
        } else if (layout == Layout::one_item && ints > 0) {
            MPI_Type_contiguous(ints, MPI_INT, &type);
            count = 1;
        } else if (layout == Layout::swapped_pairs && ints % 2 == 0) {
            const int places[] = {1, 0};
            MPI_Type_create_indexed_block(2, 1, places, MPI_INT, &type);
            count = ints / 2;
        } else if (layout == Layout::absolute && ints > 0) {
            MPI_Aint place = 0;
            MPI_Get_address(address, &place);
            MPI_Type_create_hindexed(1, &ints, &place, MPI_INT, &type);
            address = MPI_BOTTOM;
            count = 1;
        }
        if (type != MPI_INT)
            MPI_Type_commit(&type);
    }
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        if (type != MPI_INT)
            MPI_Type_free(&type);
    }

    Ints values;
    void *address;
    int count;
    MPI_Datatype type = MPI_INT;
};

#endif
