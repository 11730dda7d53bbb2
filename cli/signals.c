#include "cli.h"

#include <signal.h>

static volatile sig_atomic_t caught_signal;

static void catch_signal(int number)
{
    caught_signal = number;
}

static void defer(int number, int flags, bool even_if_ignored)
{
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = flags};
    struct sigaction old;
    if (even_if_ignored || (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN))
        sigaction(number, &action, NULL);
}

void defer_signals(void)
{
    defer(SIGINT, (int)SA_RESETHAND, false);
    defer(SIGTERM, (int)SA_RESETHAND, false);
    defer(SIGHUP, (int)SA_RESETHAND, false);
}

void defer_every_signal(void)
{
    defer(SIGINT, 0, true);
    defer(SIGTERM, 0, true);
    defer(SIGHUP, 0, false);
}

bool wants_stop(void *user)
{
    (void)user;
    return caught_signal;
}

int deferred_signal(void)
{
    return caught_signal;
}
