// A random MPI program for up to 8 ranks, which logs what it observes: see log.hpp. All ranks draw
// the same steps from the seed. With KINDs, it draws only steps of those kinds.
// Usage: differential SEED STEPS [KIND...]
#include "log.hpp"
#include "step.hpp"

#include <algorithm>

// fail_allocation.so's.
extern "C" void start_up_is_over() __attribute__((weak));

namespace {

struct Kind {
    const char *name;
    int weight;
    MPI_Comm (*run)(Step &); // null for the step that frees a communicator
    bool creates = false;
};

template <void (*function)(Step &)>
MPI_Comm no_result(Step &step) {
    function(step);
    return MPI_COMM_NULL;
}

const Kind kinds[] = {
    {"bcast", 4, no_result<bcast>},
    {"reduce", 5, no_result<reduce>},
    {"allgather", 4, no_result<allgather>},
    {"other", 3, no_result<other_collective>},
    {"operation", 3, no_result<user_operation>},
    {"sum", 2, no_result<floating_point_sum>},
    {"neighbours", 2, no_result<neighbour_collectives>},
    {"crossed", 1, no_result<crossed_starts>},
    {"idup", 2, idup_in_flight, true},
    {"create", 4, create_communicator, true},
    {"inter", 1, intercommunicator, true},
    {"free", 4, nullptr},
    {"renumbered", 2, no_result<renumbered_communicator>},
    {"write", 1, no_result<ordered_write>},
    {"attribute", 2, no_result<attribute>},
    {"threads", 1, no_result<concurrent_collectives>},
    {"thread-error", 1, no_result<error_beside_collective>},
    {"bad", 5, no_result<bad_on_all_ranks>},
    {"bad-root", 3, no_result<bad_on_root>},
    {"over-2-gib", 0, no_result<bcast_over_2_gib>},
};

// Each kind as many times as its weight, and a named one at least once.
std::vector<const Kind *> kinds_to_draw(const std::vector<std::string> &names) {
    std::vector<const Kind *> chosen;
    for (const Kind &kind : kinds) {
        if (names.empty())
            chosen.insert(chosen.end(), kind.weight, &kind);
        else if (std::count(names.begin(), names.end(), kind.name) > 0)
            chosen.insert(chosen.end(), std::max(kind.weight, 1), &kind);
    }
    EXPECT(!chosen.empty());
    return chosen;
}

// Open MPI 5 may crash or hang with a graph that is made from a communicator with a topology.
bool is_unsafe_parent(MPI_Comm comm) {
    int topology = MPI_UNDEFINED;
    MPI_Topo_test(comm, &topology);
    return topology != MPI_UNDEFINED && mpi_is("Open MPI v5");
}

// `comms` is equally long on all ranks, with MPI_COMM_NULL where a rank is not a member. The world
// is first.
void run_step(const Kind &kind, std::vector<MPI_Comm> &comms, Random random) {
    const int index = random.below(static_cast<int>(comms.size()));
    if (!kind.run) {
        if (index == 0)
            return;
        if (comms[index] != MPI_COMM_NULL)
            observe("Comm_free", comms[index], [&] { return MPI_Comm_free(&comms[index]); });
        comms.erase(comms.begin() + index);
        return;
    }
    // Descendants only get smaller, and the library leaves small communicators to MPI.
    MPI_Comm comm = random.one_in(3) ? MPI_COMM_WORLD : comms[index];
    MPI_Comm made = MPI_COMM_NULL;
    if (comm != MPI_COMM_NULL && !is_unsafe_parent(comm)) {
        Step step(comm, random.next());
        made = kind.run(step);
    }
    if (made != MPI_COMM_NULL)
        MPI_Comm_set_errhandler(made, counting_handler());
    if (kind.creates)
        comms.push_back(made);
}

} // namespace

int main(int argc, char **argv) {
    EXPECT(argc >= 3);
    const long seed = strtol(argv[1], nullptr, 10);
    const long steps = strtol(argv[2], nullptr, 10);
    const auto choices = kinds_to_draw({argv + 3, argv + argc});
    int provided = 0;
    MPI_Init_thread(&argc, &argv, seed % 3 == 0 ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                    &provided);
    if (start_up_is_over)
        start_up_is_over();
    const ThreadLog log(rank_in(MPI_COMM_WORLD), 0);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, counting_handler());
    MPI_Comm_set_errhandler(MPI_COMM_SELF, counting_handler());

    Random random(seed);
    set_finalize_callbacks(random.next());
    std::vector<MPI_Comm> comms = {MPI_COMM_WORLD};
    for (long i = 1; i <= steps; i++) {
        const Kind &kind = *choices[random.below(static_cast<int>(choices.size()))];
        begin_step("step " + std::to_string(i) + " " + kind.name);
        run_step(kind, comms, Random(random.next()));
    }
    begin_step("MPI_Finalize"); // with communicators left, as many programs have
    note("returned %d", MPI_Finalize());
    return 0;
}
