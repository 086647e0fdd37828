/* Tells the ranks about each other through the launcher's key-value store, where no message of the
 * program's can meet ours. Each rank that has the library leaves one letter, its mark. That goes in
 * while MPI starts, just before MPI exchanges its own entries, so nobody waits for it. */
#ifndef RADIXRANK_SHIM_LAUNCHER_STORE_H
#define RADIXRANK_SHIM_LAUNCHER_STORE_H

#include <stdbool.h>

/* Marks are the letters from a to this one. */
enum { RR_LAST_MARK = 'd' };

/* Before MPI starts. */
void rr_store_offer(char mark);

/* After MPI_Init. False if this launcher's store is out of our reach, which all ranks see alike. */
bool rr_store_open(void);

/* 0 if that rank has left none. If it may still be on its way to MPI_Init, this waits for so many
 * seconds. */
char rr_store_mark_of(int rank, int seconds);

/* Once no rank needs this one's mark any more. */
void rr_store_close(void);

/* One for each protocol. */
struct rr_store_protocol {
    void (*offer)(char mark);
    bool (*open)(void);
    char (*mark_of)(int rank, int seconds);
    void (*close)(void);
};

extern const struct rr_store_protocol rr_pmi_store;
extern const struct rr_store_protocol rr_pmix_store;

#endif
