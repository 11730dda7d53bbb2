/* The run: drain, write, wait. */
#include "event/warnings.h"
#include "pmu/process.h"
#include "pmu/sample/sampling.h"
#include "pmu/syscall.h"

#include <inttypes.h>
#include <stdlib.h>

static bool samples_kernel(const sl_sampling *sampling)
{
    for (size_t i = 0; i < sampling->stream_count; i++)
        if (!(sampling->streams[i].part->attr.flags & SL_ATTR_EXCLUDE_KERNEL))
            return true;
    return false;
}

static void put_running_processes(sl_sampling *sampling)
{
    sl_pmu_session *session = &sampling->session;
    for (size_t i = 0; i < session->task_count; i++)
        sl_sampling_put_process(sampling, sl_process_of(session->tasks[i].id));
    if (!session->is_cpu_wide)
        return;
    for (const char *const *name = sl_pmu_read_folder(&session->kernel, "/proc"); *name; name++)
        if (!(*name)[strspn(*name, "0123456789")])
            sl_sampling_put_process(sampling, (pid_t)strtol(*name, NULL, 10));
}

static void start(sl_sampling *sampling)
{
    sl_pmu_session *session = &sampling->session;
    sl_perf_describe_tracepoints(&sampling->writer, &session->events);
    if (samples_kernel(sampling))
        sl_sampling_put_kernel(sampling);
    if (session->command.is_loaded)
        sl_sampling_put_process(sampling, session->command.child.pid);
    sl_pmu_session_start(session);
    if (sampling->has_clock)
        sl_perf_describe_clock(&sampling->writer, session->start_ns);
    /* Only now, so that a mapping is either in /proc or in a record. */
    put_running_processes(sampling);
    for (size_t i = 0; i < sampling->cpu_count; i++) {
        sampling->cpus[i].drained_ns = session->start_ns;
        sampling->fds[i + 1] = (struct pollfd){.fd = sampling->cpus[i].fd, .events = POLLIN};
    }
}

/* perf sorts records by time, and holds them back until a second round has ended. */
static void end_round(sl_text *text)
{
    sl_perf_record_end(text, sl_perf_record_begin(text, SL_PERF_FINISHED_ROUND, 0));
}

static bool take_round(sl_sampling *sampling, sl_error *error)
{
    uint64_t deadline = UINT64_MAX;
    for (size_t i = 0; i < sampling->cpu_count; i++)
        if (sampling->cpus[i].paused_until)
            deadline = SL_MIN(deadline, sampling->cpus[i].paused_until);
    sl_pmu_session_wait(&sampling->session, sampling->fds, sampling->cpu_count + 1, deadline);
    for (size_t i = 0; i < sampling->cpu_count; i++) {
        sl_sampled_cpu *cpu = &sampling->cpus[i];
        if (sampling->fds[i + 1].revents & ~POLLIN)
            sampling->fds[i + 1].fd = -1; /* its thread has ended, and it would wake us for ever */
        sl_sampling_govern(sampling, cpu, sl_sampling_drain(sampling, cpu));
    }
    if (sampling->writer.pending.size)
        end_round(&sampling->writer.pending);
    return sl_perf_writer_flush(&sampling->writer, error);
}

/* The kernel reports a loss with the next record that fits, so it never reports the last. */
static void put_last_loss(sl_sampling *sampling, sl_sampled_cpu *cpu)
{
    uint64_t lost = 0;
    for (size_t i = 0; i < sampling->stream_count && sampling->counts_losses; i++) {
        uint64_t reading[3]; /* the count, the ID and the losses */
        if (sampling->streams[i].cpu == cpu->cpu &&
            sl_perf_sys_read(sampling->streams[i].fd, reading, sizeof reading) == sizeof reading)
            lost += reading[2];
    }
    if (lost > cpu->lost)
        sl_sampling_put_loss(sampling, cpu, lost - cpu->lost);
    if (!sampling->counts_losses && cpu->was_full) {
        sl_sampling_put_loss(sampling, cpu, 1);
        sl_pmu_warn(&sampling->session.kernel, "old-kernel",
                    "the ring of CPU %d ended full, and this kernel lacks a count of lost samples "
                    "(Linux 6.0), so its last loss is counted as 1",
                    cpu->cpu);
    }
}

static void warn_of_gaps(const sl_sampling *sampling)
{
    const sl_pmu_kernel *kernel = &sampling->session.kernel;
    const sl_sampling_summary *summary = &sampling->summary;
    uint64_t dropped = summary->lost - sampling->damaged;
    if (dropped)
        sl_pmu_warn(kernel, "lost-records",
                    "the kernel dropped %" PRIu64 " record%s; give a larger -m, or a lower rate",
                    dropped, sl_plural(dropped));
    if (sampling->damaged)
        sl_pmu_warn(kernel, "bad-record",
                    "the kernel wrote %" PRIu64 " short or malformed record%s, left out as lost",
                    sampling->damaged, sl_plural(sampling->damaged));
    if (summary->throttles)
        sl_pmu_warn(kernel, "throttled",
                    "the kernel throttled sampling %" PRIu64 " time%s, so it was held to %" PRIu64
                    " samples a second on each core",
                    summary->throttles, sl_plural(summary->throttles), sampling->allowed_rate);
    if (summary->pauses)
        sl_pmu_warn(
            kernel, "rate-limited",
            "sampling was paused %" PRIu64 " time%s to stay under %" PRIu64
            " samples a second on each core; the pauses are gaps, which a lower rate avoids",
            summary->pauses, sl_plural(summary->pauses), sampling->allowed_rate);
    if (!summary->samples && !summary->lost && !sampling->session.command.has_failed)
        sl_pmu_warn(kernel, "empty", "there are no samples: %s",
                    sampling->session.is_unwitnessed
                        ? SL_UNWITNESSED
                        : "the run was shorter than a period, the event did not "
                          "happen, or its PMU's interrupt does not work; 'pmu stat' tells which");
}

bool sl_sampling_run(sl_sampling *sampling, sl_outfile *out, sl_error *error)
{
    sl_pmu_session *session = &sampling->session;
    session->kernel.error = error;
    if (session->is_started)
        return sl_fail_as(error, SL_ERROR_USAGE, "the samples were already written");
    if (!sl_perf_writer_begin(&sampling->writer, out, error))
        return false;
    start(sampling);
    bool is_written = true;
    while (is_written && !session->has_ended)
        is_written = take_round(sampling, error);
    sl_pmu_session_switch(session, false);
    for (size_t i = 0; i < sampling->cpu_count; i++) {
        sl_sampling_govern(sampling, &sampling->cpus[i],
                           sl_sampling_drain(sampling, &sampling->cpus[i]));
        put_last_loss(sampling, &sampling->cpus[i]);
    }
    end_round(&sampling->writer.pending);
    is_written = is_written && sl_pmu_is_sound(&session->kernel) &&
                 sl_perf_writer_finish(&sampling->writer, error);
    sl_held_command_finish(&session->command, &session->kernel);
    sampling->summary.status = session->command.status;
    sampling->summary.is_started = !session->command.has_failed;
    warn_of_gaps(sampling);
    return is_written;
}
