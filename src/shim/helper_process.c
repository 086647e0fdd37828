#include "shim/helper_process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whether a line of /proc/PROCESS/NAME has the text. `number` gets the one that follows it. */
static bool find_in_file(long process, const char *name, const char *text, long *number) {
    char line[4400];
    snprintf(line, sizeof line, "/proc/%ld/%s", process, name);
    FILE *file = fopen(line, "re");
    if (!file)
        return false;
    const char *found = NULL;
    while (!found && fgets(line, sizeof line, file))
        found = strstr(line, text);
    fclose(file);
    if (found && number)
        *number = strtol(found + strlen(text), NULL, 10);
    return found;
}

static bool has_runtime(long process) {
    return process != getpid() && find_in_file(process, "maps", "/libradixrank-runtime-", NULL);
}

bool rr_is_helper_of_rank(void) {
    long process = getppid();
    while (process > 1 && !has_runtime(process))
        if (!find_in_file(process, "status", "PPid:", &process))
            process = 0;
    /* One that was put in the background has lost its parent, but is still in the rank's group. */
    return process > 1 || has_runtime(getpgrp());
}
