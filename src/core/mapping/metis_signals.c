/* libradixrank-metis.so: the first library in METIS's namespace, so METIS calls these in place of
 * libc's.
 *
 * METIS installs handlers for SIGABRT and SIGTERM during each call, and raises one of the two to
 * leave the call when it fails. Dispositions belong to the whole process, so its handlers are kept
 * in a table that only its own raise() reads. metis.cpp makes one call at a time. */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

static sighandler_t handlers[NSIG]; /* SIG_DFL is 0 */

EXPORT sighandler_t signal(int number, sighandler_t handler) {
    if (number <= 0 || number >= NSIG) {
        errno = EINVAL;
        return SIG_ERR;
    }
    sighandler_t previous = handlers[number];
    handlers[number] = handler;
    return previous;
}

/* What glibc's header makes of signal() in code compiled as strict ISO C. */
EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler) {
    return signal(number, handler);
}

EXPORT int raise(int number) {
    sighandler_t handler = number > 0 && number < NSIG ? handlers[number] : SIG_DFL;
    if (handler == SIG_DFL)
        return kill(getpid(), number);
    if (handler != SIG_IGN)
        handler(number);
    return 0;
}
