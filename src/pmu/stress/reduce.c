/* Cuts a log down: leaves out ever smaller stretches of calls, and drops each without which the run
 * still fails. The search is deterministic, so after a crash the verdicts so far lead back to where
 * it was. */
#include "base/arena.h"
#include "capture/writer.h"
#include "pmu/stress/progress.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct reduction {
    const sl_subject *subject;
    const sl_stress_options *options;
    sl_stress_log *log;
    sl_stress_outcome *result;
    sl_error *error;
    sl_reduction_progress progress;
    const char *progress_path, *trial_path;
    size_t *kept; /* places in the log, in order */
    size_t count;
    size_t from, to;  /* the stretch of `kept` that this trial leaves out */
    size_t at, place; /* where it has got to, in `kept` and in the log */
} reduction;

static void leave_out(reduction *r, size_t from, size_t to)
{
    sl_stress_log_rewind(r->log);
    r->from = from;
    r->to = to;
    r->at = r->place = 0;
}

static bool next_kept(void *self, sl_call *call, sl_error *error)
{
    reduction *r = self;
    if (r->at == r->from)
        r->at = r->to;
    do
        if (!sl_stress_log_next(r->log, call, error))
            return false;
    while (r->place++ < r->kept[r->at]);
    r->at++;
    return true;
}

static bool run_trial(reduction *r, sl_stress_outcome *trial)
{
    sl_call_source source = {next_kept, r, r->count - (r->to - r->from)};
    sl_tell_note(&r->options->listener, "progress",
                 "trial %" PRIu64 ": %" PRIu64 " of the %zu calls that are left", r->result->trials,
                 source.count, r->count);
    sl_journal log;
    if (!sl_journal_open(&log, r->trial_path, O_TRUNC, r->error))
        return false;
    sl_put_log_head(&log.pending, r->options->rate);
    bool done = sl_stress_run(r->subject, r->options, source, &log, trial, r->error);
    sl_journal_close(&log);
    return done;
}

/* False where the reduction cannot go on. */
static bool try_without(reduction *r, size_t from, size_t to, bool *fails)
{
    if (r->result->trials++ < r->progress.verdicts.size) {
        *fails = r->progress.verdicts.bytes[r->result->trials - 1] == 'f';
        return true;
    }
    leave_out(r, from, to);
    if (!sl_reduction_begin_trial(&r->progress, r->subject->boot_id, r->error))
        return false;
    sl_stress_outcome trial = {0};
    bool has_run = run_trial(r, &trial);
    *fails = trial.verdict;
    r->result->is_interrupted = has_run && trial.is_interrupted;
    if (!has_run || trial.is_interrupted) {
        sl_reduction_end_trial(&r->progress, SL_TRIAL_ABANDONED, &(sl_error){0});
        return false;
    }
    if (!sl_reduction_end_trial(&r->progress, *fails ? SL_TRIAL_FAILED : SL_TRIAL_SURVIVED,
                                r->error))
        return false;
    /* Many warnings come once in a boot, and a hung task may hold a lock for good. */
    return trial.verdict <= SL_STRESS_DIED ||
           sl_fail(r->error, "%s; restart the device, and run the same command to carry on",
                   trial.finding);
}

static bool drop_stretches(reduction *r, size_t length)
{
    for (size_t from = 0; from < r->count;) {
        size_t to = SL_MIN(from + length, r->count);
        bool fails;
        if (!try_without(r, from, to, &fails))
            return false;
        if (fails) {
            memmove(r->kept + from, r->kept + to, (r->count - to) * sizeof *r->kept);
            r->count -= to - from;
        } else {
            from = to;
        }
    }
    return true;
}

static bool start_afresh(const reduction *r, const char *cause)
{
    unlink(r->progress_path);
    return sl_fail(r->error, "%s: %s", r->log->path, cause);
}

static bool search(reduction *r)
{
    bool fails;
    if (!try_without(r, 0, 0, &fails))
        return false;
    if (!fails)
        return start_afresh(r, "the kernel survived all its calls, so there is nothing to reduce");
    for (size_t length = (r->count + 1) / 2; length > 1;
         length = (SL_MIN(length, r->count) + 1) / 2)
        if (!drop_stretches(r, length))
            return false;
    for (size_t before = 0; before != r->count;) {
        before = r->count;
        if (!drop_stretches(r, 1))
            return false;
    }
    return r->count ||
           start_afresh(r, "the run fails with none of its calls, so they are not the cause");
}

static bool write_kept(reduction *r)
{
    sl_outfile out;
    if (!sl_outfile_open(&out, r->options->reduced, -1, r->error))
        return false;
    sl_text text = {0};
    sl_put_log_head(&text, r->options->rate);
    leave_out(r, 0, 0);
    bool done = true;
    for (size_t i = 0; done && i < r->count; i++, text.size = 0) {
        sl_call call;
        done = next_kept(r, &call, r->error);
        if (done)
            sl_put_call(&text, &call);
        sl_put_char(&text, '\n');
        done = done && (text.failed ? sl_fail_memory(r->error)
                                    : sl_outfile_write(&out, text.bytes, text.size, r->error));
    }
    sl_text_free(&text);
    return sl_outfile_close(&out, done, r->error);
}

/* The output is written last, maybe many crashes from now, so it is checked first. */
static bool may_write(const reduction *r, const char *path)
{
    struct stat log, other;
    if (!sl_snapshot_check_spared(path, r->error))
        return false;
    if (stat(path, &other) != 0)
        return true;
    if (S_ISDIR(other.st_mode))
        return sl_fail(r->error, "%s is a folder; give -o the name of a file", path);
    return stat(r->log->path, &log) != 0 || log.st_dev != other.st_dev ||
           log.st_ino != other.st_ino ||
           sl_fail(r->error,
                   "%s is the log to reduce, and would be overwritten; give -o another name", path);
}

static bool reduce(reduction *r)
{
    if (!may_write(r, r->options->reduced) || !may_write(r, r->trial_path) ||
        !may_write(r, r->progress_path) ||
        !sl_reduction_open(&r->progress, r->options, r->progress_path,
                           sl_mix(r->log->digest, r->options->rate), r->subject->boot_id, r->error))
        return false;
    for (; r->count < r->log->count; r->count++)
        r->kept[r->count] = r->count;
    bool is_whole = search(r) && write_kept(r);
    sl_reduction_close(&r->progress);
    r->result->calls = r->count;
    if (is_whole) {
        unlink(r->trial_path);
        unlink(r->progress_path);
    }
    return is_whole || r->result->is_interrupted;
}

bool sl_stress_reduce(const sl_subject *subject, const sl_stress_options *options,
                      sl_stress_log *log, sl_stress_outcome *result, sl_error *error)
{
    if (!subject->boot_id[0])
        return sl_fail(
            error,
            "cannot read /proc/sys/kernel/random/boot_id, by which a crash is known; mount /proc");
    *result = (sl_stress_outcome){0};
    sl_arena arena = {0};
    reduction r = {subject, options, log, result, .error = error};
    r.progress_path = sl_arena_printf(&arena, error, "%s.progress", options->reduced);
    r.trial_path = sl_arena_printf(&arena, error, "%s.trial", options->reduced);
    r.kept = sl_arena_array(&arena, (size_t)log->count, sizeof *r.kept, error);
    bool done = r.progress_path && r.trial_path && r.kept && reduce(&r);
    sl_arena_free(&arena);
    return done;
}
