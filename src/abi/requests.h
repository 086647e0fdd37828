/* What a process's settings ask for, and whether trouble may therefore end its job. The shim, the
 * runtime and the command all decide by this file. */
#ifndef RADIXRANK_ABI_REQUESTS_H
#define RADIXRANK_ABI_REQUESTS_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

struct rr_settings {
    /* For a name such as "ORDER": its text, or NULL. It allocates nothing. */
    const char *(*value)(const char *name, const void *source);
    const void *source;
};

/* Whether the setting is that word, whatever its case and the blanks round it. */
static inline bool rr_setting_is(struct rr_settings settings, const char *name, const char *word) {
    const char *text = settings.value(name, settings.source);
    if (!text)
        return !*word;
    text += strspn(text, " \t\r\n");
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !text[length + strspn(text + length, " \t\r\n")];
}

static inline bool rr_setting_is_on(struct rr_settings settings, const char *name) {
    static const char *const off[] = {"", "none", "0", "false", "no", "off"};
    for (size_t i = 0; i < sizeof off / sizeof *off; i++)
        if (rr_setting_is(settings, name, off[i]))
            return false;
    return true;
}

static inline bool rr_is_switched_off(struct rr_settings settings) {
    return rr_setting_is(settings, "ORDER", "none");
}

static inline bool rr_states_order(struct rr_settings settings) {
    return !rr_setting_is(settings, "ORDER", "") && !rr_is_switched_off(settings);
}

static inline bool rr_learns(struct rr_settings settings) {
    return rr_setting_is_on(settings, "LEARN") && rr_setting_is(settings, "ORDER", "");
}

/* The name of the first that is on, or NULL. A config file counts, since it may hold any. */
static inline const char *rr_stated_feature(struct rr_settings settings) {
    static const char *const features[] = {"CONFIG",  "SELECT", "GPU",           "RECORD",
                                           "REORDER", "HSPLIT", "COMMUNICATORS", "COLLECTIVES"};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        if (rr_setting_is_on(settings, features[i]))
            return features[i];
    return NULL;
}

static inline bool rr_states_order_or_feature(struct rr_settings settings) {
    return rr_stated_feature(settings) || rr_states_order(settings);
}

enum rr_trouble {
    RR_BAD_SETTING,
    RR_CANNOT_SERVE /* some ranks lack the library, or it does not fit the MPI, or memory ran out */
};

/* If not, the job gets a warning and goes on in the launcher's order. */
static inline bool rr_ends_job(struct rr_settings settings, enum rr_trouble trouble) {
    if (rr_is_switched_off(settings))
        return false;
    if (!rr_setting_is(settings, "ON_ERROR", ""))
        return !rr_setting_is(settings, "ON_ERROR", "warn");
    if (rr_learns(settings))
        return false;
    return rr_states_order_or_feature(settings) ||
           (trouble == RR_BAD_SETTING && !rr_setting_is_on(settings, "SUMMARY"));
}

#endif
