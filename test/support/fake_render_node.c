/* Gives the node one GPU, which the file FAKE_RENDER_NODE describes as the kernel would. */
#include <dlfcn.h>
#include <linux/fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    int mode = flags & (O_CREAT | __O_TMPFILE) ? va_arg(arguments, int) : 0;
    va_end(arguments);
    if (strcmp(path, "/sys/class/drm/renderD129/device/uevent") == 0)
        path = getenv("FAKE_RENDER_NODE");
    else if (strstr(path, "/sys/class/drm/renderD") == path)
        path = "";
    return ((__typeof__(&open))dlsym(RTLD_NEXT, "open"))(path, flags, mode);
}
