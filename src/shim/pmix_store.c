/* The store of Open MPI, PALS and Slurm's pmix. MPI loads the PMIx library only while it starts, so
 * we stand in front of the function with which it hands in its own entries. */
#include "shim/launcher_store.h"

#include "shim/entries.h"
#include "shim/lookup.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* The PMIx Standard's ABI, as far as we use it. */
enum { PMIX_BOOL = 1, PMIX_INT = 6, PMIX_UINT8 = 12, PMIX_GLOBAL = 3, PMIX_ERROR = -1 };

struct pmix_value {
    uint16_t type;
    union {
        bool flag;
        int integer;
        uint8_t uint8;
        void *room[3];
    } data;
};

struct pmix_info {
    char key[512];
    uint32_t flags;
    struct pmix_value value;
};

struct pmix_proc {
    char nspace[256];
    uint32_t rank;
};

static const char key[] = "radixrank";
static char own_mark;
static int (*get)(const struct pmix_proc *, const char *, const struct pmix_info *, size_t,
                  struct pmix_value **);

static void *pmix_function(const void *caller, const char *prefix, const char *name) {
    char full_name[64];
    snprintf(full_name, sizeof full_name, "%sPMIx_%s", prefix, name);
    return rr_find_next_for(caller, full_name);
}

static int commit(const void *caller, const char *prefix) {
    int (*next)(void) = pmix_function(caller, prefix, "Commit");
    if (own_mark && !get) {
        int (*put)(uint8_t, const char *, struct pmix_value *) =
            pmix_function(caller, prefix, "Put");
        struct pmix_value value = {.type = PMIX_UINT8, .data.uint8 = own_mark};
        if (put && put(PMIX_GLOBAL, key, &value) == 0)
            get = pmix_function(caller, prefix, "Get");
    }
    return next ? next() : PMIX_ERROR;
}

RR_EXPORT int PMIx_Commit(void) { return commit(__builtin_return_address(0), ""); }

/* The copy of PMIx inside Open MPI 4. */
RR_EXPORT int OPAL_MCA_PMIX3X_PMIx_Commit(void) {
    return commit(__builtin_return_address(0), "OPAL_MCA_PMIX3X_");
}

static char get_mark(int rank, struct pmix_info how) {
    struct pmix_proc process = {.rank = rank};
    snprintf(process.nspace, sizeof process.nspace, "%s", getenv("PMIX_NAMESPACE"));
    struct pmix_value *value = NULL;
    if (get(&process, key, &how, 1, &value) != 0 || !value)
        return 0;
    char mark = (char)value->data.uint8;
    free(value);
    return mark;
}

/* A plain look-up waits for a missing key for ever. One that refreshes does not, but neither does
 * it wait for a rank on this node, which Open MPI may not have done either. */
static char mark_of(int rank, int seconds) {
    const struct pmix_value yes = {.type = PMIX_BOOL, .data.flag = true};
    const struct pmix_value limit = {.type = PMIX_INT, .data.integer = seconds};
    const bool *has_no_barrier = rr_find_variable("opal_pmix_base_async_modex");
    char mark = get_mark(rank, (struct pmix_info){.key = "pmix.optional", .value = yes});
    if (!mark)
        mark = get_mark(rank, (struct pmix_info){.key = "pmix.get.refresh", .value = yes});
    if (!mark && seconds > 0 && has_no_barrier && *has_no_barrier)
        mark = get_mark(rank, (struct pmix_info){.key = "pmix.timeout", .value = limit});
    return mark;
}

static void offer(char mark) { own_mark = mark; }

static bool open_store(void) { return get && getenv("PMIX_NAMESPACE"); }

const struct rr_store_protocol rr_pmix_store = {
    .offer = offer, .open = open_store, .mark_of = mark_of};
