// Steps with several threads. They do nothing below MPI_THREAD_MULTIPLE.
#include "buffer.hpp"
#include "forms.hpp"

#include <chrono>
#include <thread>

namespace {

bool may_use_threads() {
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE;
}

std::thread start_thread(int number, const std::function<void()> &work) {
    return std::thread([number, work, label = step_label()] {
        const ThreadLog log(rank_in(MPI_COMM_WORLD), number);
        begin_step(label);
        work();
    });
}

} // namespace

void concurrent_collectives(Step &step) {
    if (!may_use_threads())
        return;
    std::vector<MPI_Comm> comms(3);
    for (MPI_Comm &comm : comms)
        comm = fresh_copy(step.comm);
    std::vector<std::thread> threads;
    for (MPI_Comm comm : comms) {
        const int number = static_cast<int>(threads.size()) + 1;
        threads.push_back(start_thread(number, [comm, seed = step.shared.next()] {
            Step in_thread(comm, seed);
            large_collective(in_thread);
            in_thread.shared.one_of({bcast, reduce, allgather, user_operation})(in_thread);
        }));
    }
    for (std::thread &thread : threads)
        thread.join();
    for (MPI_Comm &comm : comms)
        MPI_Comm_free(&comm);
}

// Rank 0 waits in a communicator's first collective, which the others enter only after a second
// thread of rank 0 has made an erroneous call on that communicator.
void error_beside_collective(Step &step) {
    if (!may_use_threads())
        return;
    MPI_Comm comm = fresh_copy(step.comm);
    const auto make_error = [&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        observe("Send to no such rank", comm,
                [&] { return MPI_Send(&step.rank, 1, MPI_INT, step.size, 0, comm); });
        for (int rank = 1; rank < step.size; rank++)
            MPI_Send(nullptr, 0, MPI_INT, rank, 0, step.comm);
    };
    std::thread second;
    if (step.rank == 0)
        second = start_thread(1, make_error);
    else
        MPI_Recv(nullptr, 0, MPI_INT, 0, 0, step.comm, MPI_STATUS_IGNORE);
    Step waiting(comm, step.shared.next());
    large_collective(waiting);
    if (second.joinable())
        second.join();
    MPI_Comm_free(&comm);
}
