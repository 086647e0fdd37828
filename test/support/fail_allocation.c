/* A preload that makes malloc, calloc and realloc fail when the runtime library calls them.
 * That library holds its own libstdc++, so this covers its operator new as well.
 *
 *   FAIL_RANK=R        the launcher's rank on which they fail; without it, all ranks
 *   FAIL_AT=N          the Nth allocation fails, counted from 1
 *   FAIL_FROM=N        the Nth and all later ones fail
 *   FAIL_ONE_IN=N      each fails with that chance, drawn from FAIL_SEED
 *   FAIL_AFTER_INIT=1  none fails or is counted until the program calls start_up_is_over
 *   FAIL_LOG=FILE      gets "failed N" for each failure, and "start-up N" with the count until then
 */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* glibc's other names for them. dlsym would itself allocate. */
void *real_malloc(size_t) __asm__("__libc_malloc");
void *real_calloc(size_t, size_t) __asm__("__libc_calloc");
void *real_realloc(void *, size_t) __asm__("__libc_realloc");

static bool is_chosen_rank;
static long fail_at, fail_from, fail_one_in, seed;
static const char *log_path;
static _Atomic bool is_counting;
static _Atomic long allocations;
static _Atomic uintptr_t code_start, code_end;

static long number(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

__attribute__((constructor)) static void read_settings(void) {
    long rank = number("OMPI_COMM_WORLD_RANK", number("PMI_RANK", 0));
    is_chosen_rank = number("FAIL_RANK", rank) == rank;
    fail_at = number("FAIL_AT", 0);
    fail_from = number("FAIL_FROM", 0);
    fail_one_in = number("FAIL_ONE_IN", 0);
    seed = number("FAIL_SEED", 0) * 1000 + rank;
    log_path = getenv("FAIL_LOG");
    is_counting = is_chosen_rank && !number("FAIL_AFTER_INIT", 0);
}

/* At once, since the job may be about to abort, and without stdio's files, which allocate. */
static void write_log(const char *event, long count) {
    int file = log_path ? open(log_path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    if (file < 0)
        return;
    char line[64];
    if (write(file, line, snprintf(line, sizeof line, "%s %ld\n", event, count)) < 0)
        abort();
    close(file);
}

void start_up_is_over(void) {
    if (is_chosen_rank)
        write_log("start-up", allocations);
    is_counting = is_chosen_rank;
}

static int find_runtime(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size;
    (void)unused;
    if (!strstr(object->dlpi_name, "libradixrank-runtime"))
        return 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) {
            code_start = object->dlpi_addr + segment->p_vaddr;
            code_end = code_start + segment->p_memsz;
        }
    }
    return 1;
}

static bool is_in_runtime(const void *address) {
    if (!code_end) /* It is loaded in MPI_Init. */
        dl_iterate_phdr(find_runtime, NULL);
    return (uintptr_t)address < code_end && (uintptr_t)address >= code_start;
}

/* SplitMix64's Nth number. */
static uint64_t draw(long nth) {
    uint64_t bits = seed + nth * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

static bool fails(const void *caller) {
    if (!is_counting || !is_in_runtime(caller))
        return false;
    long nth = ++allocations;
    bool is_drawn = fail_one_in && draw(nth) % fail_one_in == 0;
    if (nth != fail_at && !(fail_from && nth >= fail_from) && !is_drawn)
        return false;
    write_log("failed", nth);
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) { return fails(__builtin_return_address(0)) ? NULL : real_malloc(size); }

void *calloc(size_t count, size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : real_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : real_realloc(old, size);
}
