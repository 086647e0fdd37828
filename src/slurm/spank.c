/* radixrank's plugin for Slurm: the option --radixrank, and a site's default. It sets variables and
 * nothing else, and every hook succeeds. docs/slurm.md says how to build and use it.
 *
 * An option becomes variables in the job's script or shell, and from there on only the variables
 * count. So the script can change them, and mpiexec and srun see the same. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <slurm/spank.h>

SPANK_PLUGIN(radixrank, 1)

#define LIBRARY_NAME "libradixrank.so"
#define PRELOAD_SEPARATORS ": "
#define BLANKS " \t\r\n"

/* Linux starts no program that has a longer NAME=VALUE. */
#define LONGEST_VARIABLE (128 * 1024 - 2)

/* Slurm's own two copies of the option, by which a job's sruns would inherit it. */
#define OPTION_FOR_NODES "_SLURM_SPANK_OPTION_radixrank_radixrank"
#define OPTION_FOR_CLIENTS "SLURM_SPANK_" OPTION_FOR_NODES

/* The option that this job or step was given. Names that start with SLURM survive --export=NONE. */
#define GIVEN_OPTION "SLURM_RADIXRANK"

/* Ends the values that come from default=ORDER, to tell them from a user's. The library ignores it.
 */
#define SITE_MARK " "

/* The arguments in plugstack.conf. Each is "" unless given. */
struct site {
    const char *default_choice;
    const char *library;
    const char *site_config;
};

/* The value of --radixrank, or NULL. */
static char *option;

/* Only the first of a node's tasks complains. */
static bool is_quiet;

#define COMPLAIN(...) (is_quiet ? (void)0 : slurm_error("radixrank: " __VA_ARGS__))

/* As the library reads a setting: in any case, and with blanks round it. */
static bool is_word(const char *text, const char *word) {
    text += strspn(text, BLANKS);
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !text[length + strspn(text + length, BLANKS)];
}

/* What follows "NAME=" in the entry, or NULL if it has another name. */
static const char *value_in(const char *entry, const char *name) {
    size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=' ? entry + length + 1 : NULL;
}

/* On a node these are the task's variables, and in srun, salloc and sbatch the command's own. */
static char **variables(spank_t spank) {
    char **entries = environ;
    if (spank_remote(spank) && spank_get_item(spank, S_JOB_ENV, &entries) != ESPANK_SUCCESS)
        return NULL;
    return entries;
}

/* "" if it is unset. The text lasts until that variable is changed. */
static const char *get(spank_t spank, const char *name) {
    for (char **entry = variables(spank); entry && *entry; entry++) {
        const char *value = value_in(*entry, name);
        if (value)
            return value;
    }
    return "";
}

static bool is_set(spank_t spank, const char *name) { return !is_word(get(spank, name), ""); }

/* An empty value unsets it. */
static void set(spank_t spank, const char *name, const char *value) {
    if (strlen(name) + 1 + strlen(value) > LONGEST_VARIABLE) {
        COMPLAIN("%s would be too long for Linux, so it stays as it is. Shorten it.", name);
        return;
    }
    bool failed;
    if (spank_remote(spank))
        failed = *value ? spank_setenv(spank, name, value, 1) : spank_unsetenv(spank, name);
    else
        failed = *value ? setenv(name, value, 1) : unsetenv(name);
    if (failed)
        COMPLAIN("cannot set %s.", name);
}

static void set_joined(spank_t spank, const char *name, const char *first, const char *separator,
                       const char *second) {
    char *value;
    if (asprintf(&value, "%s%s%s", first, separator, second) < 0) {
        COMPLAIN("there is no memory to set %s.", name);
        return;
    }
    set(spank, name, value);
    free(value);
}

/* The library's own test for whether anything is asked of it. */
static bool has_settings(spank_t spank) {
    for (char **entry = variables(spank); entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (strncmp(*entry, "RADIXRANK_", strlen("RADIXRANK_")) == 0 && equals && equals[1] &&
            !value_in(*entry, "RADIXRANK_SITE_CONFIG"))
            return true;
    }
    return false;
}

static struct site read_site(int count, char **arguments) {
    struct site site = {.default_choice = "", .library = "", .site_config = ""};
    for (int i = 0; i < count; i++) {
        const char *choice = value_in(arguments[i], "default");
        const char *library = value_in(arguments[i], "library");
        const char *config = value_in(arguments[i], "site_config");
        if (choice && *choice)
            site.default_choice = choice;
        else if (library && *library == '/')
            site.library = library;
        else if (config && (*config == '/' || is_word(config, "none")))
            site.site_config = config;
        else
            COMPLAIN("ignoring '%.200s' in plugstack.conf. The arguments are "
                     "default=ORDER|learn|off, library=/PATH and site_config=/PATH.",
                     arguments[i]);
    }
    return site;
}

/* PREFIX/lib/libradixrank.so for PREFIX/lib/slurm/radixrank.so, whatever links lead to the latter.
 */
static bool find_own_library(char library[PATH_MAX]) {
    Dl_info plugin;
    char folder[PATH_MAX];
    if (!dladdr(&option, &plugin) || !realpath(plugin.dli_fname, folder))
        return false;
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(folder, '/');
        if (slash)
            *slash = '\0';
    }
    return snprintf(library, PATH_MAX, "%s/" LIBRARY_NAME, folder) < PATH_MAX;
}

/* NULL if it can be preloaded. Hooks that come here run as the user. */
static const char *fault_in(const char *library) {
    struct stat file;
    if (strpbrk(library, PRELOAD_SEPARATORS))
        return "LD_PRELOAD cannot hold a space or a colon";
    if (stat(library, &file) != 0 || access(library, R_OK) != 0)
        return strerror(errno);
    return S_ISREG(file.st_mode) ? NULL : "it is not a file";
}

/* Finds the first entry of a preload list that is the site's library, or any installation's. */
static const char *find_library_in(const char *list, const struct site *site, size_t *length) {
    for (const char *entry = list; *entry; entry += *length) {
        entry += strspn(entry, PRELOAD_SEPARATORS);
        *length = strcspn(entry, PRELOAD_SEPARATORS);
        const char *slash = memrchr(entry, '/', *length);
        const char *name = slash ? slash + 1 : entry;
        size_t name_length = entry + *length - name;
        if (name_length == strlen(LIBRARY_NAME) && strncmp(name, LIBRARY_NAME, name_length) == 0)
            return entry;
        if (slash && *length == strlen(site->library) &&
            strncmp(entry, site->library, *length) == 0)
            return entry;
    }
    return NULL;
}

/* Last, since a sanitizer's runtime must come first. */
static void add_preload(spank_t spank, const struct site *site) {
    const char *list = get(spank, "LD_PRELOAD");
    size_t length;
    if (find_library_in(list, site, &length))
        return;
    char own_library[PATH_MAX];
    if (!*site->library && !find_own_library(own_library)) {
        COMPLAIN("the plugin cannot find its own folder, so nothing is preloaded. Give it "
                 "library=/PATH in plugstack.conf.");
        return;
    }
    const char *library = *site->library ? site->library : own_library;
    const char *fault = fault_in(library);
    if (fault)
        COMPLAIN("going on without %s: %s. Check the plugin's line in plugstack.conf.", library,
                 fault);
    else
        set_joined(spank, "LD_PRELOAD", list, *list ? ":" : "", library);
}

static void remove_preload(spank_t spank, const struct site *site) {
    const char *list = get(spank, "LD_PRELOAD");
    size_t length;
    if (!find_library_in(list, site, &length))
        return;
    char *kept = malloc(strlen(list) + 1);
    if (!kept) {
        COMPLAIN("there is no memory to set LD_PRELOAD.");
        return;
    }
    char *end = kept;
    for (const char *entry; (entry = find_library_in(list, site, &length));) {
        end = mempcpy(end, list, entry - list);
        list = entry + length + strspn(entry + length, PRELOAD_SEPARATORS);
    }
    end = stpcpy(end, list);
    while (end > kept && strchr(PRELOAD_SEPARATORS, end[-1]))
        *--end = '\0';
    set(spank, "LD_PRELOAD", kept);
    free(kept);
}

static void apply_option(spank_t spank, const struct site *site) {
    set(spank, GIVEN_OPTION, option);
    if (is_word(option, "off")) {
        set(spank, "RADIXRANK_ORDER", "none");
        remove_preload(spank, site);
        return;
    }
    if (is_word(option, "learn")) {
        set(spank, "RADIXRANK_ORDER", "");
        if (!is_set(spank, "RADIXRANK_LEARN") || is_word(get(spank, "RADIXRANK_LEARN"), "none"))
            set(spank, "RADIXRANK_LEARN", "@site");
    } else {
        set(spank, "RADIXRANK_ORDER", option);
    }
    add_preload(spank, site);
}

static bool has_default(const struct site *site) {
    return *site->default_choice && !is_word(site->default_choice, "off");
}

static bool has_default_order(const struct site *site) {
    return has_default(site) && !is_word(site->default_choice, "learn");
}

static void unset_if_marked(spank_t spank, const char *name, const char *value) {
    const char *own = get(spank, name);
    size_t length = strlen(value);
    if (strncmp(own, value, length) == 0 && strcmp(own + length, SITE_MARK) == 0)
        set(spank, name, "");
}

/* A step inherits it from the batch script, which may have made a choice of its own since. */
static void withdraw_default_order(spank_t spank, const struct site *site) {
    unset_if_marked(spank, "RADIXRANK_ORDER", site->default_choice);
    unset_if_marked(spank, "RADIXRANK_ON_ERROR", "warn");
}

/* An order that the user did not ask for must not end a job that it does not fit. */
static void offer_default_order(spank_t spank, const struct site *site) {
    if (is_set(spank, "RADIXRANK_ORDER") || is_set(spank, "RADIXRANK_LEARN") ||
        is_set(spank, "RADIXRANK_CONFIG") || is_set(spank, "RADIXRANK_MOVE"))
        return;
    set_joined(spank, "RADIXRANK_ORDER", site->default_choice, "", SITE_MARK);
    if (!is_set(spank, "RADIXRANK_ON_ERROR"))
        set(spank, "RADIXRANK_ON_ERROR", "warn" SITE_MARK);
}

static void apply_without_option(spank_t spank, const struct site *site) {
    bool job_has_option = is_set(spank, GIVEN_OPTION);
    if (!job_has_option && has_default_order(site))
        offer_default_order(spank, site);
    bool is_still_off =
        is_word(get(spank, GIVEN_OPTION), "off") && is_word(get(spank, "RADIXRANK_ORDER"), "none");
    if (!is_still_off && (has_settings(spank) || (!job_has_option && has_default(site))))
        add_preload(spank, site);
}

/* Open MPI's mpiexec starts the ranks of its own node itself, and those must agree with the rest.
 */
static bool starts_open_mpi_ranks(spank_t spank) {
    int count = 0;
    char **words = NULL;
    if (spank_get_item(spank, S_JOB_ARGV, &count, &words) != ESPANK_SUCCESS || count < 1)
        return false;
    const char *program = basename(words[0]);
    return strcmp(program, "orted") == 0 || strcmp(program, "prted") == 0;
}

static void apply(spank_t spank, int count, char **arguments) {
    struct site site = read_site(count, arguments);
    if (*site.site_config && !is_set(spank, "RADIXRANK_SITE_CONFIG"))
        set(spank, "RADIXRANK_SITE_CONFIG", site.site_config);
    if (has_default_order(&site) && !starts_open_mpi_ranks(spank))
        withdraw_default_order(spank, &site);
    if (option)
        apply_option(spank, &site);
    else
        apply_without_option(spank, &site);
}

/* Takes the two variables that an option stands for past --export, as they are by now. */
static void send_choice(spank_t spank) {
    bool has_option = option || is_set(spank, GIVEN_OPTION);
    set(spank, GIVEN_OPTION "_ORDER", has_option ? get(spank, "RADIXRANK_ORDER") : "");
    set(spank, GIVEN_OPTION "_LEARN", has_option ? get(spank, "RADIXRANK_LEARN") : "");
}

static void receive_choice(spank_t spank) {
    if (!is_set(spank, "RADIXRANK_ORDER") && !is_set(spank, "RADIXRANK_LEARN")) {
        set(spank, "RADIXRANK_ORDER", get(spank, GIVEN_OPTION "_ORDER"));
        set(spank, "RADIXRANK_LEARN", get(spank, GIVEN_OPTION "_LEARN"));
    }
    set(spank, GIVEN_OPTION "_ORDER", "");
    set(spank, GIVEN_OPTION "_LEARN", "");
}

static int read_option(int key, const char *value, int is_remote) {
    (void)key;
    (void)is_remote;
    if (!value || is_word(value, "")) {
        COMPLAIN("--radixrank needs a value: an order such as spread, or learn, or off.");
        return ESPANK_BAD_ARG;
    }
    free(option);
    option = strdup(value);
    if (!option)
        COMPLAIN("there is no memory for --radixrank, so it is ignored.");
    return ESPANK_SUCCESS;
}

int slurm_spank_init(spank_t spank, int count, char **arguments) {
    (void)count;
    (void)arguments;
    static struct spank_option description = {
        .name = "radixrank",
        .arginfo = "ORDER|learn|off",
        .usage = "number MPI ranks in this order, such as spread; or learn an order from run to "
                 "run; or go without radixrank",
        .has_arg = 1,
        .cb = read_option};
    spank_context_t context = spank_context();
    if (context == S_CTX_LOCAL || context == S_CTX_ALLOCATOR) {
        /* Slurm would take the job's option for this command's own, and overrule the script. */
        unsetenv(OPTION_FOR_CLIENTS);
        unsetenv(OPTION_FOR_NODES);
    } else if (context != S_CTX_REMOTE) {
        return ESPANK_SUCCESS;
    }
    if (spank_option_register(spank, &description) != ESPANK_SUCCESS)
        COMPLAIN("Slurm does not take the option --radixrank.");
    return ESPANK_SUCCESS;
}

int slurm_spank_init_post_opt(spank_t spank, int count, char **arguments) {
    if (spank_remote(spank))
        return ESPANK_SUCCESS;
    /* salloc's shell is no task. */
    if (option && spank_context() == S_CTX_ALLOCATOR)
        apply(spank, count, arguments);
    send_choice(spank);
    return ESPANK_SUCCESS;
}

/* In each task's own process, a batch script's too, once it has given up root. */
int slurm_spank_task_init(spank_t spank, int count, char **arguments) {
    int task = 0;
    spank_get_item(spank, S_TASK_ID, &task);
    is_quiet = task != 0;
    /* Under --export-file, sbatch sends the option only in this copy. */
    if (!option && is_set(spank, OPTION_FOR_CLIENTS))
        option = strdup(get(spank, OPTION_FOR_CLIENTS));
    receive_choice(spank);
    apply(spank, count, arguments);
    return ESPANK_SUCCESS;
}
