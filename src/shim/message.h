/* How the shim speaks, and how it ends a job. */
#ifndef RADIXRANK_SHIM_MESSAGE_H
#define RADIXRANK_SHIM_MESSAGE_H

#define RR_GOES_ON "\nThe job goes on in the launcher's order."

/* Writes one message to standard error in one piece; later lines are indented under the first. */
void rr_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Collective. Passes no handle, so it works with any MPI. */
void rr_end_job(int status) __attribute__((noreturn));

/* Says the message and aborts the job, from one process and any of its threads. */
void rr_abort_job(const char *message, int status) __attribute__((noreturn));

#endif
