// Correct collectives on integers, with MPI's own operations.
#include "buffer.hpp"
#include "forms.hpp"

void bcast(Step &step) {
    const int root = step.shared.below(step.size);
    const Buffer data(step.own, any_layout(step.own), random_count(step.shared));
    ANY_FORM(step, data.values, Bcast, bcast, data.address, data.count, data.type, root);
}

void reduce(Step &step) {
    const int ints = random_count(step.shared);
    MPI_Op op = step.shared.one_of<MPI_Op>({MPI_SUM, MPI_SUM, MPI_MAX, MPI_BXOR, MPI_MINLOC});
    MPI_Datatype type = op == MPI_MINLOC ? MPI_2INT : MPI_INT;
    const int count = op == MPI_MINLOC ? ints / 2 : ints;
    const Ints in = random_ints(step.own, ints);
    Ints out = random_ints(step.own, ints);
    const bool in_place = step.shared.one_in(3);
    const void *source = in_place ? MPI_IN_PLACE : in.data();
    if (step.shared.one_in(2)) {
        ANY_FORM(step, out, Allreduce, allreduce, source, out.data(), count, type, op);
        return;
    }
    int root = step.shared.below(step.size);
#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40100000 // it crashes in place at other roots
    root = in_place ? 0 : root;
#endif
    const bool is_root = step.rank == root;
    ANY_FORM(step, out, Reduce, reduce, is_root ? source : in.data(),
             is_root ? out.data() : nullptr, count, type, op, root);
}

void allgather(Step &step) {
    const int ints = random_count(step.shared) / step.shared.one_of({2, step.size}) / 2;
    const bool all_plain = step.shared.one_in(3);
    const Buffer in(step.own, all_plain ? Layout::plain : relative_layout(step.own), ints);
    const Buffer out(step.own, all_plain ? Layout::plain : any_layout(step.own), ints, step.size);
#ifdef MPICH_VERSION // 4.0.2's persistent Allgather releases a derived datatype at each start
    step.allows_persistent = all_plain;
#endif
    const bool in_place = step.shared.one_in(3);
    ANY_FORM(step, out.values, Allgather, allgather, in_place ? MPI_IN_PLACE : in.address,
             in_place ? 0 : in.count, in_place ? MPI_DATATYPE_NULL : in.type, out.address,
             out.count, out.type);
}

// The library only records these.
void other_collective(Step &step) {
    const int count = step.shared.below(3000);
    const int root = step.shared.below(step.size);
    const Ints input = random_ints(step.own, count * step.size);
    Ints result = random_ints(step.own, count * step.size);
    const int *in = input.data();
    int *out = result.data();
    Ints counts;
    Ints places;
    for (int rank = 0; rank < step.size; rank++) {
        counts.push_back(step.shared.below(count + 1));
        places.push_back((step.size - 1 - rank) * count);
    }
    const int own_count = counts[step.rank];
    const Ints own_counts(step.size, own_count);
    switch (step.shared.below(10)) {
    case 0:
        return ANY_FORM(step, result, Alltoall, alltoall, in, count, MPI_INT, out, count, MPI_INT);
    case 1:
        return ANY_FORM(step, result, Gather, gather, in, count, MPI_INT, out, count, MPI_INT,
                        root);
    case 2:
        return BLOCKING(step, result, Scatter, in, count, MPI_INT, out, count, MPI_INT, root);
    case 3:
        return ANY_FORM(step, result, Scan, scan, in, out, count, MPI_INT, MPI_SUM);
    case 4:
        return ANY_FORM(step, result, Reduce_scatter_block, reduce_scatter_block, in, out, count,
                        MPI_INT, MPI_SUM);
    case 5:
        return BLOCKING(step, result, Gatherv, in, own_count, MPI_INT, out, counts.data(),
                        places.data(), MPI_INT, root);
    case 6:
        return BLOCKING(step, result, Scatterv, in, counts.data(), places.data(), MPI_INT, out,
                        own_count, MPI_INT, root);
    case 7:
        return BLOCKING(step, result, Allgatherv, in, own_count, MPI_INT, out, counts.data(),
                        places.data(), MPI_INT);
    case 8:
        return BLOCKING(step, result, Alltoallv, in, counts.data(), places.data(), MPI_INT, out,
                        own_counts.data(), places.data(), MPI_INT);
    default:
        return observe("Barrier", step.comm, [&] { return MPI_Barrier(step.comm); });
    }
}

void large_collective(Step &step) {
    const int count = 33000 + step.shared.below(10000);
    const int block = count / step.size;
    const int root = step.shared.below(step.size);
    const Ints in = random_ints(step.own, count);
    Ints out = random_ints(step.own, count);
    switch (step.shared.below(4)) {
    case 0:
        return BLOCKING(step, out, Bcast, out.data(), count, MPI_INT, root);
    case 1:
        return BLOCKING(step, out, Reduce, in.data(), out.data(), count, MPI_INT, MPI_SUM, root);
    case 2:
        return BLOCKING(step, out, Allreduce, in.data(), out.data(), count, MPI_INT, MPI_SUM);
    default:
        return BLOCKING(step, out, Allgather, in.data(), block, MPI_INT, out.data(), block,
                        MPI_INT);
    }
}
