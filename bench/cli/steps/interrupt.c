#include "bench/cli/steps/interrupt.h"

#include <stdio.h>
#include <unistd.h>

// A signal handler has no other way to any state.
static volatile sig_atomic_t received; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
static const Claim *volatile claimed;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void handle_with(void (*handler)(int))
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
        struct sigaction before;
        // Under nohup, or in a script's background, some are ignored on purpose.
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

static void unclaim_and_end(int number)
{
    if (claimed) {
        unlink(claimed->part);
        unlink(claimed->marker);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void set_flag(int number)
{
    received = number;
}

void interrupt_guard(const Claim *claim)
{
    claimed = claim;
    handle_with(unclaim_and_end);
}

void interrupt_defer(void)
{
    handle_with(set_flag);
}

const volatile sig_atomic_t *interrupt_flag(void)
{
    return &received;
}

void interrupt_resume(void)
{
    if (received) {
        fflush(stdout);
        unclaim_and_end(received);
    }
}
