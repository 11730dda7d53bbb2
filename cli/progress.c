#include "progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* Unasked, progress waits this long, so that quick work stays quiet. */
#define QUIET_SECONDS 1.0

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool show_progress(void *user, uint64_t done, uint64_t total)
{
    progress *p = user;
    unsigned percent = total ? (unsigned)(100.0 * (double)done / (double)total) : 100;
    bool is_due =
        p->is_on && (percent == 100 ? p->is_showing || p->due == 0 : seconds_now() >= p->due);
    if (is_due && (percent != p->percent || !p->is_showing)) {
        bool is_small = total < 1 << 20;
        fprintf(stderr, "%ssightline: [%-25.*s] %3u%% of %.1f %s%s", p->rewrites_line ? "\r" : "",
                (int)percent / 4, "#########################", percent,
                (double)total / (is_small ? 1 << 10 : 1 << 20), is_small ? "KiB" : "MiB",
                p->rewrites_line ? "" : "\n");
        p->is_showing = true;
        p->percent = percent;
        p->due = seconds_now() + (p->rewrites_line ? 0.1 : 1.0);
    }
    return !deferred_signal();
}

void progress_begin(progress *p, sl_options *options, bool is_asked, bool is_terminal_free)
{
    *p = (progress){.rewrites_line = isatty(STDERR_FILENO),
                    .due = is_asked ? 0 : seconds_now() + QUIET_SECONDS};
    p->is_on = is_asked || (p->rewrites_line && is_terminal_free);
    options->progress = show_progress;
    options->progress_user = p;
}

void progress_end(const progress *p)
{
    if (p->is_showing && p->rewrites_line)
        fputs("\r\033[K", stderr);
}
