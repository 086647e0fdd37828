#include "shim/message.h"

#include "abi/control_characters.h"
#include "shim/mpi_library.h"

#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void rr_say(const char *format, ...) {
    static const char indent[] = "           ";
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    char message[4096] = "radixrank: ";
    size_t length = strlen(message);
    const char *end = text + strlen(text);
    for (const char *c = text; c < end && length + sizeof indent + 2 < sizeof message;) {
        size_t plain = rr_plain_character_length(c, end);
        char *room = message + length;
        length += *c == '\n' ? sprintf(room, "\n%s", indent)
                  : plain    ? sprintf(room, "%.*s", (int)plain, c)
                             : sprintf(room, "\\x%02x", (unsigned char)*c);
        c += plain ? plain : 1;
    }
    message[length++] = '\n';
    fwrite(message, 1, length, stderr);
    fflush(stderr);
}

/* Should the next call of MPI hang, an alarm ends the process. */
static void limit_remaining_time(void) {
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    signal(SIGALRM, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &alarm_only, NULL);
    alarm(10);
}

/* Not so in a session. */
static bool has_world(void) {
    int initialised = 0;
    if (RR_PMPI(Initialized))
        RR_PMPI(Initialized)((rr_word)&initialised);
    return initialised;
}

void rr_abort_job(const char *message, int status) {
    limit_remaining_time();
    rr_say("%s", message);
    usleep(200000); /* The launcher forwards the message before the abort overtakes it. */
    /* Not every launcher ends a job when one of its processes exits. But before MPI_Init,
     * MPI_Abort may wait for a lock that another thread holds in its call. */
    if (has_world())
        RR_PMPI(Abort)(rr_mpi.comm_world, status);
    _exit(status);
}

void rr_end_job(int status) {
    /* MPI_Abort would bury the message under the launcher's. */
    fflush(NULL);
    limit_remaining_time();
    if (has_world() && RR_PMPI(Finalize))
        RR_PMPI(Finalize)(0);
    _exit(status);
}
