// The calls that make communicators, and MPI-IO, which makes its own.
#include "buffer.hpp"
#include "forms.hpp"

#include <algorithm>
#include <numeric>

namespace {

// Most of the ranks, shuffled. Not std::shuffle, whose draws differ between standard libraries.
MPI_Group random_group(Step &step) {
    Ints ranks(step.size);
    std::iota(ranks.begin(), ranks.end(), 0);
    for (int i = 1; i < step.size; i++)
        std::swap(ranks[i], ranks[step.shared.below(i + 1)]);
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group chosen = MPI_GROUP_NULL;
    MPI_Comm_group(step.comm, &all);
    MPI_Group_incl(all, std::max(1, step.size - step.shared.below(3)), ranks.data(), &chosen);
    MPI_Group_free(&all);
    return chosen;
}

int create_from_group(Step &step, MPI_Comm *made) {
    MPI_Group group = random_group(step);
    int rank = MPI_UNDEFINED;
    MPI_Group_rank(group, &rank);
    int status = MPI_SUCCESS;
    // Open MPI 4.1.4's MPI_Comm_create_group runs copy callbacks, on the group's members alone. The
    // collective in ours would hang.
    if (step.shared.one_in(2) || has_copy_callback(step.comm))
        status = MPI_Comm_create(step.comm, group, made);
    else if (rank != MPI_UNDEFINED)
        status = MPI_Comm_create_group(step.comm, group, 7, made);
    MPI_Group_free(&group);
    return status;
}

int create_grid(const Step &step, int reorder, MPI_Comm *made) {
    int sizes[2] = {0, 0};
    const int periodic[2] = {1, 1};
    MPI_Dims_create(step.size, 2, sizes);
    return MPI_Cart_create(step.comm, 2, sizes, periodic, reorder, made);
}

int create_ring(const Step &step, int reorder, MPI_Comm *made) {
    Ints ends;
    Ints edges;
    for (int rank = 0; rank < step.size; rank++) {
        edges.push_back((rank + 1) % step.size);
        edges.push_back((rank + step.size - 1) % step.size);
        ends.push_back(2 * rank + 2);
    }
    return MPI_Graph_create(step.comm, step.size, ends.data(), edges.data(), reorder, made);
}

int create_any(Step &step, MPI_Comm *made) {
    const int key = step.shared.one_in(2) ? 0 : step.own.below(5);
    switch (step.shared.below(8)) {
    case 0:
    case 1:
        return MPI_Comm_dup(step.comm, made);
    case 2:
        return MPI_Comm_split(step.comm, step.own.one_of<int>({0, 0, 0, 0, 0, 1, MPI_UNDEFINED}),
                              key, made);
    case 3:
        return MPI_Comm_split_type(step.comm, MPI_COMM_TYPE_SHARED, key, MPI_INFO_NULL, made);
    case 4:
    case 5:
        return create_from_group(step, made);
    case 6:
        return create_grid(step, 0, made);
    default:
        return create_ring(step, 0, made);
    }
}

// What does not depend on the communicator's numbering.
void note_properties(MPI_Comm comm) {
    int topology = MPI_UNDEFINED;
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Topo_test(comm, &topology);
    MPI_Comm_get_errhandler(comm, &handler);
    note("size %d, topology %d, handler inherited %d", size_of(comm), topology,
         handler == counting_handler());
    MPI_Errhandler_free(&handler);
}

void note_members(MPI_Comm comm, MPI_Comm parent) {
    const int world_rank = rank_in(MPI_COMM_WORLD);
    Ints members(size_of(comm));
    MPI_Allgather(&world_rank, 1, MPI_INT, members.data(), 1, MPI_INT, comm);
    std::string list;
    for (const int member : members)
        list += " " + std::to_string(member);
    int comparison = MPI_UNEQUAL;
    MPI_Comm_compare(comm, parent, &comparison);
    note("rank %d, comparison with the parent %d, members%s", rank_in(comm), comparison,
         list.c_str());
}

// Each rank receives from the rank before it, whichever process has that rank now.
void check_ring(MPI_Comm ring) {
    const int rank = rank_in(ring);
    const int before = (rank + size_of(ring) - 1) % size_of(ring);
    int received[2] = {-1, -1};
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, received, 1, MPI_INT, ring);
    note("%s neighbours", received[0] == before || received[1] == before ? "right" : "WRONG");
}

// The hardware decides the parts, so only their sum can be compared.
void split_by_hardware([[maybe_unused]] Step &step) {
#if MPI_VERSION >= 4
    MPI_Comm part = MPI_COMM_NULL;
    observe("Comm_split_type", step.comm, [&] {
        return MPI_Comm_split_type(step.comm, MPI_COMM_TYPE_HW_UNGUIDED, 0, MPI_INFO_NULL, &part);
    });
    bool is_right = true;
    if (part != MPI_COMM_NULL) {
        int members = 1;
        MPI_Allreduce(MPI_IN_PLACE, &members, 1, MPI_INT, MPI_SUM, part);
        is_right = members == size_of(part) && members < step.size;
        MPI_Comm_free(&part);
    }
    note("%s part", is_right ? "right" : "WRONG");
#endif
}

} // namespace

MPI_Comm fresh_copy(MPI_Comm comm) {
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_split(comm, 0, 0, &copy);
    MPI_Comm_set_errhandler(copy, counting_handler());
    return copy;
}

MPI_Comm create_communicator(Step &step) {
    MPI_Comm made = MPI_COMM_NULL;
    observe("creation", step.comm, [&] { return create_any(step, &made); });
    if (made != MPI_COMM_NULL) {
        note_properties(made);
        note_members(made, step.comm);
    }
    return made;
}

MPI_Comm intercommunicator(Step &step) {
    if (step.size < 2)
        return MPI_COMM_NULL;
    const int first_high = 1 + step.shared.below(step.size - 1);
    const bool is_high = step.rank >= first_high;
    MPI_Comm side = MPI_COMM_NULL;
    MPI_Comm both = MPI_COMM_NULL;
    MPI_Comm_split(step.comm, is_high, 0, &side);
    MPI_Intercomm_create(side, 0, step.comm, is_high ? 0 : first_high, 5, &both);
    MPI_Comm_set_errhandler(both, counting_handler());

    const Step across(both, 0);
    const int count = step.shared.one_of({3, 40000});
    const int root_on_low_side = step.rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    const Ints in = random_ints(step.own, count);
    Ints out = random_ints(step.own, count);
    BLOCKING(across, out, Bcast, out.data(), count, MPI_INT, is_high ? 0 : root_on_low_side);
    BLOCKING(across, out, Allreduce, in.data(), out.data(), count, MPI_INT, MPI_SUM);
    BLOCKING(across, out, Allgather, in.data(), count / step.size, MPI_INT, out.data(),
             count / step.size, MPI_INT);

    MPI_Comm merged = MPI_COMM_NULL;
    MPI_Intercomm_merge(both, is_high == step.shared.one_in(2), &merged);
    note_members(merged, step.comm);
    MPI_Comm_free(&both);
    MPI_Comm_free(&side);
    return merged;
}

// REORDER and HSPLIT are meant to change these, so no rank in them is logged, and none is kept.
void renumbered_communicator(Step &step) {
    const int kind = step.shared.below(5);
    if (kind == 4)
        return split_by_hardware(step);
    // Open MPI 5 copies attributes to an adjacent graph, against the standard; we do not.
    if (kind == 3 && mpi_is("Open MPI v5") && has_copy_callback(step.comm))
        return;
    const int next = (step.rank + 1) % step.size;
    const int before = (step.rank + step.size - 1) % step.size;
    const int one = 1;
    MPI_Comm made = MPI_COMM_NULL;
    observe("creation with reorder = true", step.comm, [&] {
        if (kind == 0)
            return create_grid(step, 1, &made);
        if (kind == 1)
            return create_ring(step, 1, &made);
        if (kind == 2 && !mpi_is("MVAPICH")) // 4.1 may hang in it
            return MPI_Dist_graph_create(step.comm, 1, &step.rank, &one, &next, &one, MPI_INFO_NULL,
                                         1, &made);
        return MPI_Dist_graph_create_adjacent(step.comm, 1, &before, &one, 1, &next, &one,
                                              MPI_INFO_NULL, 1, &made);
    });
    note_properties(made);
    if (kind != 0)
        check_ring(made);
    const Step renumbered(made, 0);
    Ints sums = random_ints(step.own, 40000);
    BLOCKING(renumbered, sums, Allreduce, MPI_IN_PLACE, sums.data(), 40000, MPI_INT, MPI_SUM);
    MPI_Comm_free(&made);
}

void ordered_write(Step &step) {
    int leader = rank_in(MPI_COMM_WORLD); // the parts of a split need different files
    MPI_Bcast(&leader, 1, MPI_INT, 0, step.comm);
    const std::string path =
        "written." + std::to_string(step.shared.next()) + "." + std::to_string(leader);
    const char letter = static_cast<char>('a' + step.rank);
    std::string text(step.size, '?');
    MPI_File file = MPI_FILE_NULL;
    observe("File_open", step.comm, [&] {
        return MPI_File_open(step.comm, path.c_str(), MPI_MODE_CREATE | MPI_MODE_WRONLY,
                             MPI_INFO_NULL, &file);
    });
    observe("File_write_ordered", step.comm,
            [&] { return MPI_File_write_ordered(file, &letter, 1, MPI_CHAR, MPI_STATUS_IGNORE); });
    MPI_File_close(&file);
    MPI_Barrier(step.comm);
    FILE *written = fopen(path.c_str(), "r");
    EXPECT(written);
    text.resize(fread(text.data(), 1, text.size(), written));
    fclose(written);
    note("the file holds %s", text.c_str());
}
