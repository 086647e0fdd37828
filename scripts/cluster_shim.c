/* Loaded into every process of scripts/cluster, beside test/support/yield.c. It works round two
 * habits of MPICH 4.0 over UCX's TCP transport. */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *worker;
static int launcher_fd = -1;

__attribute__((constructor)) static void find_launcher(void) {
    const char *fd = getenv("PMI_FD");
    launcher_fd = fd ? (int)strtol(fd, NULL, 10) : -1;
}

static void *in_ucx(const char *name) {
    return dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), name);
}

int ucp_worker_create(void *context, const void *parameters, void **created) {
    int status = ((__typeof__(&ucp_worker_create))in_ucx(__func__))(context, parameters, created);
    worker = *created;
    return status;
}

void ucp_worker_destroy(void *destroyed) {
    worker = NULL;
    ((__typeof__(&ucp_worker_destroy))in_ucx(__func__))(destroyed);
}

ssize_t read(int fd, void *buffer, size_t size) {
    static __typeof__(&read) next;
    if (!next)
        next = (__typeof__(&read))dlsym(RTLD_NEXT, __func__);
    if (fd != launcher_fd)
        return next(fd, buffer, size);

    /* A rank that waits for the launcher in MPI_Finalize stops answering its peers. */
    struct pollfd launcher = {.fd = fd, .events = POLLIN};
    while (worker && poll(&launcher, 1, 1) == 0)
        ((unsigned (*)(void *))in_ucx("ucp_worker_progress"))(worker);

    /* Hydra takes each line of a host file for another node, even if a host repeats. Without its
     * map of the nodes, MPICH compares host names. */
    static const char map[] = "rc=0 msg=success value=(vector,";
    ssize_t got = next(fd, buffer, size);
    char *reply = got > 0 ? memmem(buffer, got, map, sizeof map - 1) : NULL;
    if (reply && getenv("CLUSTER_BY_HOSTNAME"))
        reply[strlen("rc=")] = '1';
    return got;
}
