// One thread's memory of datatypes' sizes, which saves a call of MPI at each send.
#pragma once

#include "runtime/mpi/calls.hpp"

#include <array>

namespace radixrank {

class TypeSizes {
public:
    // It is 0 for a handle that cannot be a datatype's.
    MPI_Count bytes_in(MPI_Count count, MPI_Datatype type) {
        const Entry &entry = entry_for(type);
        if (entry.type == type && entry.size >= 0)
            return count * entry.size;
        return ask_for_bytes(count, type);
    }

    // For a type that MPI has accepted. Only a predefined one keeps its size: another may be freed,
    // and its handle used again.
    void remember(MPI_Datatype type) {
        if (Entry &entry = entry_for(type); entry.type != type)
            entry = ask_for_entry(type);
    }

private:
    struct Entry {
        MPI_Datatype type{};
        MPI_Count size = -1;
    };

    [[gnu::noinline]] static MPI_Count ask_for_bytes(MPI_Count count, MPI_Datatype type) {
        return is_plausible_type(type) ? radixrank::bytes_in(count, type) : 0;
    }

    [[gnu::noinline]] static Entry ask_for_entry(MPI_Datatype type) {
        return {.type = type, .size = is_predefined(type) ? radixrank::bytes_in(1, type) : -1};
    }

    Entry &entry_for(MPI_Datatype type) {
        return entries_[static_cast<unsigned>(std::hash<MPI_Datatype>()(type) * 0x9e3779b1) >> 26];
    }

    std::array<Entry, 64> entries_{};
};

} // namespace radixrank
