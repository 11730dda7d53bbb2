#include "setup/live/watch.h"

#include "base/child.h"
#include "target/channel.h"

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STOP_PATIENCE_MS = 1000 };

static long request(enum __ptrace_request what, pid_t child, long data)
{
    return ptrace(what, child, NULL, data);
}

/* A signal can stop it before its exec, and then nobody is there to resume it. */
static void seize(const sl_child *child)
{
    struct timeval patience = {.tv_sec = STOP_PATIENCE_MS / 1000};
    request(PTRACE_SEIZE, child->pid, PTRACE_O_TRACEEXIT);
    setsockopt(child->gate, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

bool sl_watch_start(const char *const *command, bool is_watched, pid_t *pid, sl_error *error)
{
    sl_child child;
    if (!sl_child_hold(&child, command, false, error))
        return false;
    if (is_watched)
        seize(&child);
    sl_child_release(&child);
    int fault = sl_child_fault(&child);
    close(child.gate);
    if (fault && sl_watch_release(child.pid))
        sl_reap(child.pid, STOP_PATIENCE_MS);
    *pid = fault ? 0 : child.pid;
    return !fault || sl_fail(error, "cannot run %s: %s", command[0], strerror(fault));
}

static int event_of(int status)
{
    return status >> 16;
}

void sl_watch_resume(sl_live *live, pid_t child, int status)
{
    if (event_of(status) == PTRACE_EVENT_EXIT)
        sl_live_note_process(live, (uint32_t)child);
    /* A stop by job control lasts until SIGCONT, as it would unwatched. */
    if (event_of(status) == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP)
        request(PTRACE_LISTEN, child, 0);
    else
        request(PTRACE_CONT, child, event_of(status) ? 0 : WSTOPSIG(status));
}

bool sl_watch_release(pid_t child)
{
    if (request(PTRACE_INTERRUPT, child, 0) != 0)
        return true;
    int status = 0;
    uint64_t deadline = sl_milliseconds_now() + STOP_PATIENCE_MS;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (sl_milliseconds_now() >= deadline)
            return true;
        sl_pause_ms(1);
    }
    if (WIFSTOPPED(status))
        request(PTRACE_DETACH, child, event_of(status) ? 0 : WSTOPSIG(status));
    return WIFSTOPPED(status);
}
