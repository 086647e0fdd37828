#include "log.hpp"

#include "../common.h"

#include <cinttypes>
#include <cstdarg>
#include <cstring>

extern "C" long sends_of_thread() __attribute__((weak));

namespace {

thread_local FILE *log_file;
thread_local FILE *bits_file;
thread_local FILE *sends_file;
thread_local std::string current_label;

// MPI runs a handler in the thread that made the erroneous call.
thread_local int handler_calls;
thread_local MPI_Comm handler_comm;

void count_call(MPI_Comm *comm, int *, ...) {
    handler_calls++;
    handler_comm = *comm;
}

// By lines, so that a job that hangs or crashes shows how far it came.
FILE *open_file(const char *name, int world_rank, int thread) {
    const std::string path = name + std::to_string(world_rank) + "." + std::to_string(thread);
    FILE *file = fopen(path.c_str(), "a");
    EXPECT(file);
    setvbuf(file, nullptr, _IOLBF, 0);
    return file;
}

long library_sends() { return sends_of_thread ? sends_of_thread() : 0; }

} // namespace

ThreadLog::ThreadLog(int world_rank, int thread) {
    log_file = open_file("log.", world_rank, thread);
    bits_file = open_file("bits.", world_rank, thread);
    sends_file = open_file("sends.", world_rank, thread);
}

ThreadLog::~ThreadLog() {
    for (FILE *file : {log_file, bits_file, sends_file})
        fclose(file);
}

void begin_step(const std::string &label) {
    current_label = label;
    note("begins");
}

const std::string &step_label() { return current_label; }

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(log_file, "%s: ", current_label.c_str());
    vfprintf(log_file, format, arguments);
    fputc('\n', log_file);
    va_end(arguments);
}

void note_bits(std::uint64_t checksum) {
    fprintf(bits_file, "%s: %016" PRIx64 "\n", current_label.c_str(), checksum);
}

void observe(const std::string &name, MPI_Comm comm, const std::function<int()> &call,
             const std::vector<int> &result) {
    const int calls_before = handler_calls;
    const long sends_before = library_sends();
    const int status = call();
    const int calls = handler_calls - calls_before;
    if (library_sends() > sends_before)
        fprintf(sends_file, "%s\n", name.c_str());
    int error_class = 0;
    MPI_Error_class(status, &error_class);
    note("%s: class %d, %d handler calls%s, result %016" PRIx64, name.c_str(), error_class, calls,
         calls > 0 && handler_comm != comm ? " on another communicator" : "",
         checksum(result.data(), result.size() * sizeof(int)));
}

MPI_Errhandler counting_handler() {
    static MPI_Errhandler handler = [] {
        MPI_Errhandler created = MPI_ERRHANDLER_NULL;
        MPI_Comm_create_errhandler(count_call, &created);
        return created;
    }();
    return handler;
}

// FNV-1a, four bytes at a time.
std::uint64_t checksum(const void *data, std::size_t bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (std::size_t i = 0; i + 4 <= bytes; i += 4) {
        std::uint32_t word = 0;
        std::memcpy(&word, static_cast<const char *>(data) + i, 4);
        hash = (hash ^ word) * 0x100000001b3;
    }
    return hash;
}
