#include "pmu/command.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIGNALLED = 128,
    CTRL_C_PATIENCE_MS = 200, /* a terminal's Ctrl-C reaches the command too */
    TERM_PATIENCE_MS = 2000
};

static void take_status(sl_held_command *command, int status)
{
    command->status = WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    command->child.pid = 0;
    close(command->child.gate);
}

static int reap(sl_held_command *command)
{
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(command->child.pid, &status, 0));
    take_status(command, status);
    return status;
}

static void note_failure(sl_held_command *command, const sl_pmu_kernel *kernel, int fault)
{
    command->has_failed = true;
    sl_pmu_warn(kernel, "command", "cannot run %s: %s", command->words[0],
                fault ? strerror(fault) : "it was killed as it started");
}

/* A traced process stops at every signal, and with SIGTRAP after its exec. */
static bool load(sl_held_command *command, const sl_pmu_kernel *kernel)
{
    int status = 0;
    sl_child_release(&command->child);
    while (TEMP_FAILURE_RETRY(waitpid(command->child.pid, &status, 0)) > 0 && WIFSTOPPED(status)) {
        command->is_loaded = WSTOPSIG(status) == SIGTRAP;
        if (command->is_loaded)
            return true;
        ptrace(PTRACE_CONT, command->child.pid, NULL, (long)WSTOPSIG(status));
    }
    int fault = sl_child_fault(&command->child);
    take_status(command, status);
    if (fault < 0)
        return sl_fail(kernel->error,
                       "a watchpoint on a symbol needs ptrace, to see where %s is loaded: %s; give "
                       "an address, or start it and use -p",
                       command->words[0], strerror(-fault));
    note_failure(command, kernel, fault);
    return true;
}

bool sl_hold_command(sl_held_command *command, sl_pmu_kernel *kernel, bool loads)
{
    const char *const *words = sl_arena_argv(&kernel->arena, kernel->options.command,
                                             kernel->options.command_count, kernel->error);
    if (!words)
        return false;
    sl_child child;
    if (!sl_child_hold(&child, words, loads, kernel->error))
        return false;
    *command = (sl_held_command){.words = words, .child = child};
    command->end_fd = eventfd(0, EFD_CLOEXEC);
    if (command->end_fd < 0)
        return sl_fail(kernel->error, "cannot start %s: %s", words[0], strerror(errno));
    return !loads || load(command, kernel);
}

/* A thread, since old kernels have no pidfd, and a library should not take SIGCHLD. */
static void *await_end(void *user)
{
    const sl_held_command *command = user;
    siginfo_t ignored;
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)command->child.pid, &ignored, WEXITED | WNOWAIT));
    eventfd_write(command->end_fd, 1);
    return NULL;
}

static int start_waiter(sl_held_command *command)
{
    sigset_t all;
    sigset_t old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    int fault = pthread_create(&command->waiter, NULL, await_end, command);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return fault;
}

void sl_held_command_release(sl_held_command *command, const sl_pmu_kernel *kernel)
{
    if (!command->child.pid)
        return;
    int fault = 0;
    if (command->is_loaded) {
        ptrace(PTRACE_DETACH, command->child.pid, NULL, NULL);
    } else {
        sl_child_release(&command->child);
        fault = sl_child_fault(&command->child);
    }
    if (!fault && (fault = start_waiter(command)))
        kill(command->child.pid, SIGKILL);
    command->is_running = !fault;
    if (fault) {
        reap(command);
        note_failure(command, kernel, fault);
    }
}

static bool ends_within(const sl_held_command *command, int milliseconds)
{
    struct pollfd end = {.fd = command->end_fd, .events = POLLIN};
    return poll(&end, 1, milliseconds) > 0;
}

static void stop(sl_held_command *command, const sl_pmu_kernel *kernel)
{
    bool ended_itself = ends_within(command, CTRL_C_PATIENCE_MS);
    if (!ended_itself && kill(command->child.pid, SIGTERM) == 0 &&
        !ends_within(command, TERM_PATIENCE_MS))
        kill(command->child.pid, SIGKILL);
    pthread_join(command->waiter, NULL);
    command->is_running = false;
    int status = reap(command);
    if (WIFSIGNALED(status))
        sl_pmu_warn(kernel, "command", "%s was %s signal %d (%s)", command->words[0],
                    ended_itself ? "killed by" : "still running, and was ended with",
                    WTERMSIG(status), strsignal(WTERMSIG(status)));
}

void sl_held_command_finish(sl_held_command *command, const sl_pmu_kernel *kernel)
{
    if (command->is_running) {
        stop(command, kernel);
    } else if (command->child.pid) {
        kill(command->child.pid, SIGKILL);
        reap(command);
    }
    if (command->words && command->end_fd >= 0)
        close(command->end_fd);
    command->end_fd = -1;
}
