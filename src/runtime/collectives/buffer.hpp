// The program's buffers, whatever their datatypes.
#pragma once

#include "runtime/mpi/calls.hpp"

namespace radixrank {

// Of a datatype that MPI has accepted.
struct Datatype {
    explicit Datatype(MPI_Datatype type);

    MPI_Datatype handle;
    MPI_Count size = 0;
    MPI_Aint extent = 0;
    bool predefined = false;
    bool plain = false; // its bytes lie in memory just as they travel
};

// Ranks may describe the same data by different datatypes, but they agree on its packed bytes.
struct Buffer {
    Buffer(const void *start, MPI_Count items, const Datatype &datatype)
        : base(static_cast<char *>(const_cast<void *>(start))), count(items), type(datatype) {}

    MPI_Count bytes() const { return count * type.size; }

    // `items` items, from item `first` on.
    Buffer part(MPI_Count first, MPI_Count items) const {
        // Not pointer arithmetic, since the base may be MPI_BOTTOM.
        return {reinterpret_cast<char *>(reinterpret_cast<MPI_Aint>(base) + first * type.extent),
                items, type};
    }

    char *base;
    MPI_Count count;
    const Datatype &type;
};

} // namespace radixrank
