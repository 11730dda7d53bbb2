#include "pmu/session.h"

#include "event/time.h"
#include "pmu/process.h"
#include "pmu/syscall.h"

#include <unistd.h>

/* How often a wish to stop, and the end of a process that is not our child, are looked for. */
#define LOOK_NS (SL_NS_PER_SECOND / 10)

bool sl_pmu_session_open(sl_pmu_session *session, const sl_pmu_options *options, sl_error *error)
{
    sl_pmu_kernel *kernel = &session->kernel;
    if (!sl_pmu_kernel_open(kernel, options, error) || !sl_pmu_session_find_subject(session))
        return false;
    for (size_t i = 0; i < kernel->options.event_count; i++)
        if (!sl_pmu_parse_events(kernel, &session->events, kernel->options.events[i]))
            return false;
    const char *const *command = kernel->options.command;
    sl_error ignored;
    for (size_t i = 0; i < kernel->options.command_count; i++)
        if (access(command[i], X_OK) == 0)
            sl_files_map(&session->inputs, command[i], &ignored);
    return true;
}

void sl_pmu_session_close(sl_pmu_session *session)
{
    for (size_t i = 0; i < session->events.count; i++)
        sl_pmu_session_close_event(session, &session->events.items[i]);
    sl_held_command_finish(&session->command, &session->kernel);
    if (session->is_unwitnessed)
        close(session->witness_fd);
    sl_files_close(&session->inputs);
    sl_pmu_kernel_close(&session->kernel);
}

static bool place_watchpoints(sl_pmu_session *session)
{
    pid_t pid = session->task_count ? session->tasks[0].id : session->command.child.pid;
    for (size_t i = 0; i < session->events.count && pid; i++) {
        sl_pmu_event *event = &session->events.items[i];
        if (event->symbol && !sl_pmu_place_watchpoint(&session->kernel, event, pid))
            return false;
    }
    return true;
}

bool sl_pmu_session_prepare(sl_pmu_session *session)
{
    sl_pmu_kernel *kernel = &session->kernel;
    const sl_pmu_event *by_symbol = NULL;
    for (size_t i = 0; i < session->events.count; i++)
        if (session->events.items[i].symbol)
            by_symbol = &session->events.items[i];
    if (by_symbol && (session->is_cpu_wide || session->task_count > 1))
        return sl_pmu_refuse_name(kernel, by_symbol->name,
                                  "a symbol needs a command or one process to look in", NULL);
    bool follows_command = !session->is_cpu_wide && !session->task_count;
    session->starts_at_exec = follows_command && !by_symbol;
    return (!kernel->options.command_count ||
            sl_hold_command(&session->command, kernel, follows_command && by_symbol)) &&
           place_watchpoints(session) && sl_pmu_session_find_places(session);
}

/* At the exec of a privileged program the kernel detaches every event, which then reads 0. No
 * program starts without a page fault, so a count of those tells. */
static void call_witness(sl_pmu_session *session)
{
    sl_pmu_attr attr = sl_pmu_plain_attr();
    attr.config = PERF_COUNT_SW_PAGE_FAULTS;
    attr.flags |= SL_ATTR_ENABLE_ON_EXEC;
    session->witness_fd = sl_pmu_open(&session->kernel, &attr, session->command.child.pid, -1, -1);
    session->is_unwitnessed = session->witness_fd >= 0;
}

static void hear_witness(sl_pmu_session *session)
{
    uint64_t faults = 0;
    if (session->is_unwitnessed)
        sl_perf_sys_read(session->witness_fd, &faults, sizeof faults);
    if (faults) {
        close(session->witness_fd);
        session->is_unwitnessed = false;
    }
}

void sl_pmu_session_start(sl_pmu_session *session)
{
    if (session->starts_at_exec)
        call_witness(session);
    session->is_started = true;
    session->start_ns = sl_pmu_now();
    if (!session->starts_at_exec)
        sl_pmu_session_switch(session, true);
    sl_held_command_release(&session->command, &session->kernel);
    session->has_ended = session->command.has_failed;
}

static bool tasks_have_ended(const sl_pmu_session *session)
{
    for (size_t i = 0; i < session->task_count; i++)
        if (!sl_task_has_ended(session->tasks[i].id, session->tasks[i].is_thread))
            return false;
    return session->task_count && !session->command.words;
}

void sl_pmu_session_wait(sl_pmu_session *session, struct pollfd *fds, size_t count,
                         uint64_t deadline_ns)
{
    const sl_pmu_options *options = &session->kernel.options;
    uint64_t now = sl_pmu_now();
    uint64_t wait = SL_MIN(deadline_ns - SL_MIN(now, deadline_ns), LOOK_NS);
    if (options->duration_ns)
        wait = SL_MIN(wait,
                      options->duration_ns - SL_MIN(now - session->start_ns, options->duration_ns));
    fds[0] = (struct pollfd){session->command.is_running ? session->command.end_fd : -1, POLLIN, 0};
    ppoll(fds, count, &(struct timespec){.tv_nsec = (long)wait}, NULL);
    hear_witness(session);
    session->has_ended |=
        fds[0].revents || tasks_have_ended(session) ||
        (options->duration_ns && sl_pmu_now() - session->start_ns >= options->duration_ns) ||
        sl_wants_stop(&options->listener);
}
