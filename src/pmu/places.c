/* From a command, processes, threads or CPUs to the places where each event is opened. */
#include "pmu/process.h"
#include "pmu/session.h"

#include <stdlib.h>

static bool add_tasks(sl_pmu_session *session, const char *list, bool are_threads)
{
    sl_pmu_kernel *kernel = &session->kernel;
    const char *noun = are_threads ? "thread" : "process";
    for (const char *at = list; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
        uint64_t id;
        if (!sl_parse_number(sl_pmu_word(kernel, at, strcspn(at, ",")), &id) || !id ||
            id > INT32_MAX)
            return sl_fail_as(kernel->error, SL_ERROR_USAGE,
                              "'%s' is not a list of %s IDs, such as 12,34", list, noun);
        if (sl_task_has_ended((pid_t)id, are_threads))
            return sl_fail(kernel->error, "there is no %s %d", noun, (int)id);
        sl_pmu_task *task =
            SL_APPEND(&kernel->arena, session->tasks, session->task_count, kernel->error);
        if (!task)
            return false;
        *task = (sl_pmu_task){(pid_t)id, are_threads};
    }
    return true;
}

static bool choose_cpus(sl_pmu_session *session, const char *list)
{
    sl_pmu_kernel *kernel = &session->kernel;
    if (!sl_cpus_parse(list, &session->cpus))
        return sl_fail_as(kernel->error, SL_ERROR_USAGE,
                          "'%s' is not a list of CPUs below %d, such as 0,2-3", list, CPU_SETSIZE);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (sl_has_cpu(&session->cpus, cpu) && !sl_has_cpu(&kernel->online, cpu))
            return sl_fail(kernel->error, "CPU %d is offline, or not there; %d are online", cpu,
                           CPU_COUNT(&kernel->online));
    return true;
}

bool sl_pmu_session_find_subject(sl_pmu_session *session)
{
    sl_pmu_kernel *kernel = &session->kernel;
    const sl_pmu_options *options = &kernel->options;
    bool has_tasks = options->pids || options->tids;
    session->is_cpu_wide = options->cpus || options->all_cpus;
    session->cpus = kernel->online;
    if (session->is_cpu_wide && has_tasks)
        return sl_fail_as(kernel->error, SL_ERROR_USAGE,
                          "measure either processes (-p, -t) or CPUs (-a, -C), not both");
    if (!session->is_cpu_wide && !has_tasks && !options->command_count)
        return sl_fail_as(kernel->error, SL_ERROR_USAGE,
                          "nothing to measure: give -- COMMAND, -p PID, -C CPUS or -a");
    return (!options->cpus || choose_cpus(session, options->cpus)) &&
           add_tasks(session, options->pids, false) && add_tasks(session, options->tids, true);
}

static bool add_place(sl_pmu_session *session, pid_t tid, int cpu)
{
    sl_pmu_kernel *kernel = &session->kernel;
    sl_pmu_place *place =
        SL_APPEND(&kernel->arena, session->places, session->place_count, kernel->error);
    if (place)
        *place = (sl_pmu_place){tid, cpu};
    return place;
}

/* The kernel maps no ring for an event that children inherit, unless it is bound to a CPU. */
static bool add_thread(sl_pmu_session *session, pid_t tid)
{
    for (size_t i = 0; i < session->place_count; i++)
        if (session->places[i].tid == tid)
            return true;
    if (!session->is_sampling && !session->is_cpu_wide)
        return add_place(session, tid, -1);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (sl_has_cpu(&session->cpus, cpu) && !add_place(session, tid, cpu))
            return false;
    return true;
}

static bool add_process(sl_pmu_session *session, pid_t pid)
{
    sl_pmu_kernel *kernel = &session->kernel;
    const char *folder = sl_pmu_format(kernel, "/proc/%d/task", (int)pid);
    for (const char *const *name = sl_pmu_read_folder(kernel, folder); *name; name++)
        if (!add_thread(session, (pid_t)strtol(*name, NULL, 10)))
            return false;
    return true;
}

bool sl_pmu_session_find_places(sl_pmu_session *session)
{
    if (session->is_cpu_wide)
        return add_thread(session, -1);
    if (!session->task_count)
        return !session->command.child.pid || add_thread(session, session->command.child.pid);
    for (const sl_pmu_task *task = session->tasks; task < session->tasks + session->task_count;
         task++)
        if (!(task->is_thread ? add_thread : add_process)(session, task->id))
            return false;
    return true;
}
