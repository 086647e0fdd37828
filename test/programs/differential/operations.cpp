// Reductions whose result could depend on how the vector is cut, or on the order of the operands.
#include "buffer.hpp"
#include "forms.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {

void add_with_gaps(void *in, void *out, int *count, MPI_Datatype *) {
    for (int i = 0; i < 2 * *count; i += 2)
        static_cast<int *>(out)[i] += static_cast<int *>(in)[i];
}

// An integer holds a and b of the function a * x + b modulo 256. Composition does not commute.
void compose(void *in, void *out, int *count, MPI_Datatype *) {
    for (int i = 0; i < *count; i++) {
        const int outer = static_cast<int *>(in)[i];
        int &inner = static_cast<int *>(out)[i];
        const int factor = (outer >> 8) | 1;
        inner = factor * ((inner >> 8) | 1) % 256 * 256 + (factor * inner + outer) % 256;
    }
}

// The datatype does not say that the integers belong together in threes.
void greatest_triple(void *in, void *out, int *count, MPI_Datatype *) {
    for (int i = 0; i + 3 <= *count; i += 3) {
        const int *offered = static_cast<int *>(in) + i;
        int *kept = static_cast<int *>(out) + i;
        if (std::lexicographical_compare(kept, kept + 3, offered, offered + 3))
            std::copy_n(offered, 3, kept);
    }
}

// Of both signs and many magnitudes, so that the order of a sum shows in its last bits.
std::vector<double> terms_of(std::uint64_t seed, int rank, int count) {
    Random random(seed + rank);
    std::vector<double> terms(count);
    for (double &term : terms)
        term = (random.below(2000001) - 1000000) / (1.0 + random.below(1000));
    return terms;
}

bool is_within_rounding(const std::vector<double> &sums, std::uint64_t seed, int ranks) {
    const int count = static_cast<int>(sums.size());
    std::vector<long double> exact(count);
    std::vector<long double> magnitude(count);
    for (int rank = 0; rank < ranks; rank++) {
        const std::vector<double> terms = terms_of(seed, rank, count);
        for (int i = 0; i < count; i++) {
            exact[i] += terms[i];
            magnitude[i] += std::fabs(terms[i]);
        }
    }
    for (int i = 0; i < count; i++)
        if (!(std::fabs(sums[i] - exact[i]) <= ranks * DBL_EPSILON * magnitude[i]))
            return false;
    return true;
}

} // namespace

void user_operation(Step &step) {
    MPI_User_function *function = step.shared.one_of({add_with_gaps, compose, greatest_triple});
    // MPI itself may cut a vector into as many equal parts as there are ranks, here at most 8.
    const int whole_triples = 3 * 840 * (1 + step.shared.below(30));
    const int ints = function == greatest_triple ? whole_triples : random_count(step.shared) / 2;
    const Layout layout = function == add_with_gaps ? Layout::with_gaps : Layout::plain;
    const Buffer in(step.own, layout, ints);
    const Buffer out(step.own, layout, ints);
    const int root = step.shared.below(step.size);
    MPI_Op op = MPI_OP_NULL;
    if (function == compose && mpi_is("MVAPICH")) // 4.1 aborts if an operation is not commutative
        return;
    MPI_Op_create(function, function != compose, &op);
    const void *source = step.shared.one_in(3) ? MPI_IN_PLACE : in.address;
    if (step.shared.one_in(2))
        BLOCKING(step, out.values, Allreduce, source, out.address, ints, in.type, op);
    else
        BLOCKING(step, out.values, Reduce, in.address, out.address, ints, in.type, op, root);
    MPI_Op_free(&op);
}

void floating_point_sum(Step &step) {
    const int count = step.shared.one_of({1 + step.shared.below(100), 17000});
    const int root = step.shared.below(step.size);
    const std::uint64_t seed = step.shared.next();
    const std::vector<double> terms = terms_of(seed, step.rank, count);
    std::vector<double> sums(count);
    const auto check_at_root = [&] {
        if (step.rank == root)
            note("%s",
                 is_within_rounding(sums, seed, step.size) ? "sums within rounding" : "WRONG sums");
        note_bits(checksum(sums.data(), count * sizeof(double)));
    };
    BLOCKING(step, {}, Reduce, terms.data(), sums.data(), count, MPI_DOUBLE, MPI_SUM, root);
    check_at_root();
    BLOCKING(step, {}, Allreduce, terms.data(), sums.data(), count, MPI_DOUBLE, MPI_SUM);
    check_at_root();

    const std::uint64_t bits = checksum(sums.data(), count * sizeof(double));
    std::vector<std::uint64_t> others(step.size);
    const std::vector<std::uint64_t> own(step.size, bits);
    MPI_Alltoall(own.data(), 1, MPI_UINT64_T, others.data(), 1, MPI_UINT64_T, step.comm);
    note("%s", others == own ? "equal bits on all ranks" : "WRONG: the ranks' bits differ");
}
