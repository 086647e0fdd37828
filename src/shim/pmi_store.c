/* The store of Hydra, Flux and Slurm's pmi2, which MPI speaks to over a socket in PMI-1 or PMI-2.
 * Slurm allows one client on it, so we watch what MPI writes and slip our request in between. */
#include "shim/launcher_store.h"

#include "shim/redirect.h"

#include <errno.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { LINE_SIZE = 1024, LENGTH_DIGITS = 6 };

static ssize_t (*real_write)(int, const void *, size_t);
static char own_mark;
static int own_rank;
static int launcher = -1;
static bool is_pmi_2;
static char store_name[257];
static bool has_put;
static int node_socket = -1;

/* After a call that returned `count`: whether to make it again. */
static bool is_unfinished(ssize_t count, short events) {
    if (count < 0 && errno == EAGAIN)
        poll(&(struct pollfd){.fd = launcher, .events = events}, 1, -1);
    return count < 0 && (errno == EAGAIN || errno == EINTR);
}

/* PMI-1 ends a message with a new line, and PMI-2 starts it with its length. */
static bool is_whole(const char *message, size_t length) {
    return is_pmi_2 ? length > LENGTH_DIGITS && length >= LENGTH_DIGITS + strtoul(message, NULL, 10)
                    : length > 0 && message[length - 1] == '\n';
}

/* Replaces a request by its answer, which is empty if none came. */
static void ask(char line[LINE_SIZE]) {
    char request[LINE_SIZE + LENGTH_DIGITS + 1];
    size_t length = is_pmi_2 ? snprintf(request, sizeof request, "%-6zu%s", strlen(line), line)
                             : snprintf(request, sizeof request, "%s\n", line);
    memset(line, 0, LINE_SIZE);
    for (size_t sent = 0; sent < length;) {
        ssize_t count = real_write(launcher, request + sent, length - sent);
        if (count <= 0 && !is_unfinished(count, POLLOUT))
            return;
        sent += count > 0 ? count : 0;
    }
    for (size_t got = 0; !is_whole(line, got);) {
        ssize_t count = read(launcher, line + got, LINE_SIZE - 1 - got);
        if (count <= 0 && !is_unfinished(count, POLLIN))
            return;
        got += count > 0 ? count : 0;
    }
}

static void put_mark(void) {
    char line[LINE_SIZE];
    if (is_pmi_2)
        snprintf(line, sizeof line, "cmd=kvs-put;key=radixrank-%d;value=%c;", own_rank, own_mark);
    else
        snprintf(line, sizeof line, "cmd=put kvsname=%s key=radixrank-%d value=%c", store_name,
                 own_rank, own_mark);
    ask(line);
    has_put = true;
}

static char mark_in_store(int rank) {
    char line[LINE_SIZE];
    if (is_pmi_2)
        snprintf(line, sizeof line, "cmd=kvs-get;jobid=;srcid=-1;key=radixrank-%d;", rank);
    else
        snprintf(line, sizeof line, "cmd=get kvsname=%s key=radixrank-%d", store_name, rank);
    ask(line);
    /* Hydra 4.0 gives a missing key the value "unknown". */
    const char *value = strstr(line, "value=");
    return value && value[6] && strchr(" ;\n", value[7]) ? value[6] : 0;
}

/* On one node MPICH 5 exchanges nothing through the store. There a mark is the name of a socket,
 * which leaves nothing behind. Returns the socket if `use`, bind or connect, succeeds; else -1. */
static int on_node_socket(int rank, char mark, __typeof__(&bind) use) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "radixrank-%d%c-%.80s", rank, mark,
             store_name);
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || use(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    close(fd);
    return -1;
}

static char mark_on_node(int rank) {
    for (char mark = 'a'; mark <= (char)RR_LAST_MARK; mark++) {
        int fd = on_node_socket(rank, mark, connect);
        if (fd >= 0) {
            close(fd);
            return mark;
        }
    }
    return 0;
}

static bool is_on_one_node(void) {
    const char *here = getenv("MPI_LOCALNRANKS");
    const char *all = getenv("PMI_SIZE");
    const char *nodes = getenv("SLURM_STEP_NUM_NODES");
    return here ? all && strcmp(here, all) == 0 : nodes && strcmp(nodes, "1") == 0;
}

static bool begins(const char *bytes, size_t size, const char *text) {
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

static void before_request(const char *bytes, size_t size) {
    if (size > LENGTH_DIGITS &&
        begins(bytes + LENGTH_DIGITS, size - LENGTH_DIGITS, "cmd=kvs-fence;")) {
        is_pmi_2 = true;
        put_mark();
    } else if (begins(bytes, size, "cmd=get_my_kvsname") && !*store_name) {
        char line[LINE_SIZE] = "cmd=get_my_kvsname";
        ask(line);
        const char *name = strstr(line, " kvsname=");
        if (name && sscanf(name, " kvsname=%256s", store_name) == 1 && is_on_one_node())
            node_socket = on_node_socket(own_rank, own_mark, bind);
    } else if (begins(bytes, size, "cmd=barrier_in\n") && *store_name) {
        put_mark();
    }
}

static ssize_t watched_write(int fd, const void *bytes, size_t size) {
    if (launcher < 0 && begins(bytes, size, "cmd=init pmi_version="))
        launcher = fd;
    else if (fd == launcher && !has_put)
        before_request(bytes, size);
    return real_write(fd, bytes, size);
}

static void offer(char mark) {
    const char *rank = getenv(getenv("PMI_FD") ? "PMI_RANK" : "PMI_ID");
    if (!rank)
        return;
    own_mark = mark;
    own_rank = (int)strtol(rank, NULL, 10);
    real_write = rr_definition_of("write");
    rr_redirect_calls("write", real_write, watched_write);
}

static bool open_store(void) {
    if (real_write)
        rr_redirect_calls("write", watched_write, real_write);
    return has_put || (*store_name && is_on_one_node());
}

static char mark_of(int rank, int seconds) {
    (void)seconds; /* MPI_Init has waited for all */
    return has_put ? mark_in_store(rank) : mark_on_node(rank);
}

static void close_store(void) {
    if (node_socket >= 0)
        close(node_socket);
    node_socket = -1;
}

const struct rr_store_protocol rr_pmi_store = {
    .offer = offer, .open = open_store, .mark_of = mark_of, .close = close_store};
