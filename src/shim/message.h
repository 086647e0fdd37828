/* The shim's messages. */
#ifndef RADIXRANK_SHIM_MESSAGE_H
#define RADIXRANK_SHIM_MESSAGE_H

/* Writes one message to standard error in one piece; later lines are indented under the first. */
void rr_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
