#include "shim/message.h"

#include "abi/mpi_family.h"

#include <signal.h>
#include <stdarg.h>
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
    for (const char *c = text; *c && length + sizeof indent + 2 < sizeof message; c++) {
        message[length++] = *c;
        if (*c == '\n')
            length += (size_t)snprintf(message + length, sizeof indent, "%s", indent);
    }
    message[length++] = '\n';
    fwrite(message, 1, length, stderr);
    fflush(stderr);
}

void rr_end_job(int status) {
    /* MPI_Abort would bury the message under the launcher's. Should MPI_Finalize hang, the alarm
     * ends the process. */
    fflush(NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(10);
    int has_world = 0; /* not so in a session */
    RR_MPI(Initialized)(&has_world);
    if (has_world)
        RR_MPI(Finalize)();
    _exit(status);
}
