// Erroneous calls under a handler that returns. Each is followed by the correct call.
#include "buffer.hpp"
#include "forms.hpp"

#include <iterator>

namespace {

struct Arguments {
    const void *in;
    void *out;
    int count;
    MPI_Datatype in_type; // only of the calls that have two
    MPI_Datatype type;
    MPI_Op op;
    int root;
    MPI_Comm comm;
    MPI_Datatype uncommitted; // for faults to use
};

// As bits, so that a fault can list the calls in which it is tried.
enum Call : unsigned {
    in_bcast = 1,
    in_reduce = 2,
    in_allreduce = 4,
    in_allgather = 8,
    in_neighbours = 16,
    in_reductions = in_reduce | in_allreduce,
    in_all = 31
};

std::string name_of(Call call) {
    switch (call) {
    case in_bcast:
        return "Bcast";
    case in_reduce:
        return "Reduce";
    case in_allreduce:
        return "Allreduce";
    case in_allgather:
        return "Allgather";
    default:
        return "Neighbor_allgather";
    }
}

int make_call(Call call, const Arguments &a) {
    switch (call) {
    case in_bcast:
        return MPI_Bcast(a.out, a.count, a.type, a.root, a.comm);
    case in_reduce:
        return MPI_Reduce(a.in, a.out, a.count, a.type, a.op, a.root, a.comm);
    case in_allreduce:
        return MPI_Allreduce(a.in, a.out, a.count, a.type, a.op, a.comm);
    case in_allgather:
        return MPI_Allgather(a.in, a.count, a.in_type, a.out, a.count, a.type, a.comm);
    default:
        return MPI_Neighbor_allgather(a.in, a.count, a.in_type, a.out, a.count, a.type, a.comm);
    }
}

// Where MPICH 4.0.2 or Open MPI 4.1.4 does not check an argument, it crashes or goes on with the
// call. A fault is not tried in those calls.
#ifdef OPEN_MPI
constexpr unsigned checks_count = in_all;
constexpr unsigned checks_commit = in_bcast | in_reductions;
constexpr unsigned checks_null_buffers = 0;
constexpr unsigned checks_in_place = in_all;
#else
constexpr unsigned checks_count = in_all & ~in_reductions;
constexpr unsigned checks_commit = in_all;
constexpr unsigned checks_null_buffers = in_all;
constexpr unsigned checks_in_place = in_reductions | in_allgather;
#endif
#if !defined OPEN_MPI && MPI_VERSION * 10 + MPI_SUBVERSION > 40 // later releases of MPICH
constexpr unsigned checks_null_type = in_all & ~in_reductions;
#else
constexpr unsigned checks_null_type = in_all;
#endif

struct Fault {
    const char *name;
    unsigned calls;
    bool is_in_result_buffer; // which MPI_Reduce looks at only on the root
    void (*apply)(Arguments &);
};

constexpr Fault faults[] = {
    {"a negative count", checks_count, false, [](Arguments &a) { a.count = -1; }},
    {"a null datatype", checks_null_type, false, [](Arguments &a) { a.type = MPI_DATATYPE_NULL; }},
    {"an uncommitted datatype", checks_commit, false, [](Arguments &a) { a.type = a.uncommitted; }},
    {"a null send datatype", in_allgather | in_neighbours, false,
     [](Arguments &a) { a.in_type = MPI_DATATYPE_NULL; }},
    {"an uncommitted send datatype", in_allgather | in_neighbours, false,
     [](Arguments &a) { a.in_type = a.uncommitted; }},
    {"a root past the last rank", in_bcast | in_reduce, false,
     [](Arguments &a) { a.root = size_of(a.comm); }},
    {"a negative root", in_bcast | in_reduce, false, [](Arguments &a) { a.root = -77; }},
    {"a null operation", in_reductions, false, [](Arguments &a) { a.op = MPI_OP_NULL; }},
    {"MPI_REPLACE", in_reductions, false, [](Arguments &a) { a.op = MPI_REPLACE; }},
    {"an operation for other types", in_reductions, false, [](Arguments &a) { a.op = MPI_MAXLOC; }},
    {"a null send buffer", checks_null_buffers & ~in_bcast, false,
     [](Arguments &a) { a.in = nullptr; }},
    {"a null result buffer", checks_null_buffers, true, [](Arguments &a) { a.out = nullptr; }},
    {"MPI_IN_PLACE for the result", checks_in_place, true,
     [](Arguments &a) { a.out = MPI_IN_PLACE; }},
    {"one buffer for both", in_reductions, true, [](Arguments &a) { a.in = a.out; }},
};

void try_fault(Step &step, bool on_root_alone) {
    Call call =
        step.shared.one_of({in_bcast, in_reduce, in_allreduce, in_allgather, in_neighbours});
    const Fault *fault = nullptr;
    while (!fault || !(fault->calls & call))
        fault = &faults[step.shared.below(std::size(faults))];

    // On a new communicator the erroneous call is the library's first.
    const bool is_new = call == in_neighbours || step.shared.one_in(2);
    MPI_Comm comm = step.comm;
    if (is_new)
        comm = call == in_neighbours ? dense_graph(step) : fresh_copy(step.comm);

    const int count = call == in_neighbours ? 8 : step.shared.one_of({8, 40000, 40000});
    const int blocks = call == in_neighbours ? 2 * step.size * step.size : step.size;
    const Ints in = random_ints(step.own, count);
    Ints out = random_ints(step.own, count * (call >= in_allgather ? blocks : 1));
    Arguments right = {};
    right.in = in.data();
    right.out = out.data();
    right.count = count;
    right.in_type = right.type = MPI_INT;
    right.op = MPI_SUM;
    right.root = step.shared.below(step.size);
    right.comm = comm;
    MPI_Type_contiguous(1, MPI_INT, &right.uncommitted);
    Arguments wrong = right;
    fault->apply(wrong);

    const std::string name = name_of(call) + " with correct arguments";
    for (int earlier = step.shared.below(3); earlier > 0; earlier--)
        observe(name, comm, [&] { return make_call(call, right); }, out);
    const bool only_root = on_root_alone || (call == in_reduce && fault->is_in_result_buffer);
    if (!only_root || step.rank == right.root)
        observe(
            name_of(call) + " with " + fault->name, comm, [&] { return make_call(call, wrong); },
            out);
    observe(name, comm, [&] { return make_call(call, right); }, out);
    MPI_Type_free(&right.uncommitted);
    if (is_new)
        MPI_Comm_free(&comm);
}

} // namespace

void bad_on_all_ranks(Step &step) { try_fault(step, false); }

// The other ranks make only the correct call, and wait in it for the root's second try.
void bad_on_root(Step &step) { try_fault(step, true); }
