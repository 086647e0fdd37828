/* Handles SIGTERM and SIGABRT, and says at exit whether both handlers are still as it set them. */
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

static const int numbers[2] = {SIGTERM, SIGABRT};
static struct sigaction installed[2];

static void handle(int number, siginfo_t *info, void *context) {
    (void)info, (void)context;
    signal(number, SIG_DFL);
    raise(number);
}

__attribute__((constructor)) static void install(void) {
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (int i = 0; i < 2; i++) {
        sigaction(numbers[i], &action, NULL);
        sigaction(numbers[i], NULL, &installed[i]);
    }
}

__attribute__((destructor)) static void compare(void) {
    bool intact = true;
    for (int i = 0; i < 2; i++) {
        struct sigaction now;
        sigaction(numbers[i], NULL, &now);
        intact = intact && now.sa_sigaction == handle && now.sa_flags == installed[i].sa_flags;
    }
    puts(intact ? "intact" : "changed");
}
