#include "base/child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

static _Noreturn void become(const char *const *argv, int gate, bool is_traced)
{
    /* A caller that ignores these two, as sightline does, would otherwise pass that on. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    char go;
    if (TEMP_FAILURE_RETRY(read(gate, &go, 1)) != 1)
        _exit(CANNOT_RUN);
    int fault;
    if (is_traced && ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0) {
        fault = -errno;
    } else {
        execvp(argv[0], (char *const *)argv);
        fault = errno;
    }
    send(gate, &fault, sizeof fault, MSG_NOSIGNAL);
    _exit(fault == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

bool sl_child_hold(sl_child *child, const char *const *argv, bool is_traced, sl_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sl_fail(error, "cannot start %s: %s", argv[0], strerror(errno));
    pid_t pid = fork();
    int cause = errno;
    if (pid <= 0)
        close(ends[0]);
    if (pid == 0)
        become(argv, ends[1], is_traced);
    close(ends[1]);
    if (pid < 0)
        return sl_fail(error, "cannot start %s: %s", argv[0], strerror(cause));
    *child = (sl_child){pid, ends[0]};
    return true;
}

void sl_child_release(const sl_child *child)
{
    send(child->gate, "", 1, MSG_NOSIGNAL);
}

int sl_child_fault(const sl_child *child)
{
    int fault = 0;
    TEMP_FAILURE_RETRY(read(child->gate, &fault, sizeof fault));
    return fault;
}
