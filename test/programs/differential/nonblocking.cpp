// Non-blocking calls that ranks start at different times. They hang if the library waits in one,
// or makes a communicator of its own while one is in flight.
#include "buffer.hpp"
#include "forms.hpp"

// MPI orders collectives only within a communicator.
void crossed_starts(Step &step) {
    constexpr int copies = 3;
    const int count = step.shared.one_of({10, 40000});
    const int root = step.shared.below(step.size);
    MPI_Comm comms[copies];
    MPI_Request requests[copies];
    Ints data[copies];
    for (int i = 0; i < copies; i++) {
        MPI_Comm_dup(step.comm, &comms[i]);
        data[i] = random_ints(step.own, count * (i == 2 ? step.size : 1));
    }
    const int first = step.own.below(copies);
    for (const int i : {first, (first + 1) % copies, (first + 2) % copies}) {
        if (i == 0)
            MPI_Ibcast(data[i].data(), count, MPI_INT, root, comms[i], &requests[i]);
        else if (i == 1)
            MPI_Iallreduce(MPI_IN_PLACE, data[i].data(), count, MPI_INT, MPI_SUM, comms[i],
                           &requests[i]);
        else
            MPI_Iallgather(MPI_IN_PLACE, 0, MPI_INT, data[i].data(), count, MPI_INT, comms[i],
                           &requests[i]);
    }
    large_collective(step);
    for (int i = 0; i < copies; i++) {
        observe(
            "Wait", comms[i], [&] { return MPI_Wait(&requests[i], MPI_STATUS_IGNORE); }, data[i]);
        MPI_Comm_free(&comms[i]);
    }
}

// Both communicators are new, so the collective is the first on its own.
MPI_Comm idup_in_flight(Step &step) {
    MPI_Comm original = fresh_copy(step.comm);
    MPI_Comm other = fresh_copy(step.comm);
    const bool on_original = step.shared.one_in(2);
    const bool starts_first = on_original || step.own.one_in(2);
    Step collective(on_original ? original : other, step.shared.next());
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    if (starts_first)
        MPI_Comm_idup(original, &copy, &request);
    large_collective(collective);
    if (!starts_first)
        MPI_Comm_idup(original, &copy, &request);
    observe("Wait", original, [&] { return MPI_Wait(&request, MPI_STATUS_IGNORE); });
    MPI_Comm_free(&original);
    MPI_Comm_free(&other);
    return copy;
}
