// What a rank observes. It goes to files in the working folder, named by the rank in
// MPI_COMM_WORLD and the thread:
//   log.RANK.THREAD    what must be the same with and without the library
//   bits.RANK.THREAD   floating-point results, which must be the same in two runs with it
//   sends.RANK.THREAD  the calls in which count_sends.so saw the library send
#ifndef TEST_DIFFERENTIAL_LOG_HPP
#define TEST_DIFFERENTIAL_LOG_HPP

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// While it lives, the calling thread writes to that thread's files.
class ThreadLog {
public:
    ThreadLog(int world_rank, int thread);
    ThreadLog(const ThreadLog &) = delete;
    ~ThreadLog();
};

// Later lines of this thread start with the label.
void begin_step(const std::string &label);
const std::string &step_label();

void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void note_bits(std::uint64_t checksum);

// Makes the call. Logs its error class, the error handler's calls, and then the result's checksum.
void observe(const std::string &name, MPI_Comm comm, const std::function<int()> &call,
             const std::vector<int> &result = {});

// It counts its calls for `observe`, and returns.
MPI_Errhandler counting_handler();

std::uint64_t checksum(const void *data, std::size_t bytes);

#endif
