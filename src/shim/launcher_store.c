#include "shim/launcher_store.h"

#include <stddef.h>

static const struct rr_store_protocol *in_use;

void rr_store_offer(char mark) {
    rr_pmi_store.offer(mark);
    rr_pmix_store.offer(mark);
}

bool rr_store_open(void) {
    bool has_pmi = rr_pmi_store.open();
    in_use = rr_pmix_store.open() ? &rr_pmix_store : has_pmi ? &rr_pmi_store : NULL;
    return in_use;
}

char rr_store_mark_of(int rank, int seconds) { return in_use->mark_of(rank, seconds); }

void rr_store_close(void) { rr_pmi_store.close(); }
