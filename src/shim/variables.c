#include "shim/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *variable(const char *name, const void *source) {
    (void)source;
    char full_name[64];
    snprintf(full_name, sizeof full_name, "RADIXRANK_%s", name);
    return getenv(full_name);
}

const struct rr_settings rr_variables = {.value = variable};

bool rr_has_settings(void) {
    static const char prefix[] = "RADIXRANK_";
    static const char site_config[] = "RADIXRANK_SITE_CONFIG=";
    for (char **entry = environ; entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (strncasecmp(*entry, prefix, sizeof prefix - 1) == 0 && equals && equals[1] &&
            strncasecmp(*entry, site_config, sizeof site_config - 1) != 0)
            return true;
    }
    return false;
}

/* A value that is no number is reported later, with the other settings. */
double rr_timeout_seconds(int size) {
    const char *text = getenv("RADIXRANK_TIMEOUT");
    long stated = text ? strtol(text, NULL, 10) : 0;
    return stated > 0 ? (double)stated : 20 + size / 500.0;
}
