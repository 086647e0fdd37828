// An array of counts or displacements. MPI's large-count functions have wider ones, and this lets
// one function serve both forms of a call.
#pragma once

#include "abi/mpi_family.hpp"

namespace radixrank {

class Numbers {
public:
    Numbers() = default;

    template <class Number>
    Numbers(const Number *array)
        : array_(array), read_([](const void *numbers, int i) -> MPI_Count {
              return static_cast<const Number *>(numbers)[i];
          }) {}

    bool is_null() const { return !array_; }
    MPI_Count operator[](int i) const { return read_(array_, i); }

    MPI_Count sum(int size) const {
        MPI_Count total = 0;
        for (int i = 0; i < size; i++)
            total += (*this)[i];
        return total;
    }

private:
    const void *array_ = nullptr;
    MPI_Count (*read_)(const void *, int) = nullptr;
};

} // namespace radixrank
