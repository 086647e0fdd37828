/* Whether a site config may switch LEARN on. The shim, which cannot parse one, loads the runtime
 * only then, so a wrong yes costs a little time and nothing else. */
#ifndef RADIXRANK_ABI_SITE_LEARNING_H
#define RADIXRANK_ABI_SITE_LEARNING_H

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

/* True if it has that word outside a comment line. The zeros of UTF-16 do not count. */
static inline bool rr_site_config_may_learn(const char *path) {
    static const char word[] = "learn";
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    const bool is_plain = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    char block[4096];
    char first_on_line = 0;
    size_t matched = 0;
    for (ssize_t got = 0; is_plain && word[matched] && (got = read(fd, block, sizeof block)) > 0;)
        for (ssize_t i = 0; i < got && word[matched]; i++) {
            const char c = block[i];
            if (c == '\n' || c == '\r')
                first_on_line = 0;
            else if (!first_on_line && c > ' ' && c <= '~')
                first_on_line = c;
            if (c)
                matched = first_on_line != '#' && (c | 0x20) == word[matched] ? matched + 1 : 0;
        }
    close(fd);
    return !word[matched];
}

#endif
