/* Makes the calls on a folder's files fail, as a network's file system may.
 *   FAULTY_FOLDER  a full path
 *   FAULT_AT       the number of the call that fails, from 1; with 0 each is listed on stderr
 *   FAULT_ERRNO    how it fails; with 0 it waits until the file `answer` exists
 *   FAULT_LASTS    if 1, all later calls fail too */
#include <dlfcn.h>
#include <errno.h>
#include <linux/fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

ssize_t readlink(const char *path, char *target, size_t size);
int faccessat(int folder, const char *path, int mode, int flags);
int usleep(unsigned microseconds);

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static int fails(const char *call, const char *path) {
    static atomic_long calls;
    const char *folder = getenv("FAULTY_FOLDER");
    if (!folder || strncmp(path, folder, strlen(folder)) != 0)
        return 0;
    long number = ++calls, at = setting("FAULT_AT");
    if (at == 0)
        fprintf(stderr, "call %s %s\n", call, path);
    if (at == 0 || number < at || (number > at && !setting("FAULT_LASTS")))
        return 0;
    while (setting("FAULT_ERRNO") == 0 && faccessat(AT_FDCWD, "answer", 0, 0) != 0)
        usleep(10000);
    errno = (int)setting("FAULT_ERRNO");
    return errno != 0;
}

static int fails_on(const char *call, long fd) {
    char link[32], path[1024] = "";
    int error = errno;
    snprintf(link, sizeof link, "/proc/self/fd/%d", (int)fd);
    int is_open = readlink(link, path, sizeof path - 1) > 0;
    errno = error;
    return is_open && fails(call, path);
}

/* Each takes up to three words. A folder's stream starts with its descriptor. */
#define FAULTY(name, test, failure)                                                                \
    long faulty_##name(long a, long b, long c) __asm__(#name);                                     \
    long faulty_##name(long a, long b, long c) {                                                   \
        return (test) ? (failure) : ((long (*)(long, ...))dlsym(RTLD_NEXT, #name))(a, b, c);       \
    }
#define BY_PATH(name, failure) FAULTY(name, fails(#name, (const char *)a), failure)
#define BY_DESCRIPTOR(name) FAULTY(name, fails_on(#name, a), -1)

BY_PATH(open, -1)
BY_PATH(stat, -1)
BY_PATH(lstat, -1)
BY_PATH(access, -1)
BY_PATH(mkdir, -1)
BY_PATH(rmdir, -1)
BY_PATH(link, -1)
BY_PATH(unlink, -1)
BY_PATH(rename, -1)
BY_PATH(opendir, 0)
BY_PATH(realpath, 0)
BY_DESCRIPTOR(read)
BY_DESCRIPTOR(write)
BY_DESCRIPTOR(fstat)
BY_DESCRIPTOR(fsync)
FAULTY(readdir, fails_on("readdir", *(const int *)a), 0)
